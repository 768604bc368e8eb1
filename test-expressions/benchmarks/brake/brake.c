/* brake SEED SPEED MASS GRIP SLOPE PEDAL: an anti-lock brake controller, in a loop with a model of
 * one wheel and a noisy speed sensor, until the car stops or four seconds have passed. Prints the
 * distance, the remaining speed, the worst slip and how often the brake was released. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define STEP 0.01f
#define MAX_STEPS 400
#define GRAVITY 9.81f
#define BEST_SLIP 0.15f
#define WHEEL_MASS 60.0f  /* kg, its inertia included */
#define MAX_FORCE 7000.0f /* N */

struct car {
    float speed, wheel_speed, distance;
    float load, grip, slope;
};

struct controller {
    enum { APPLY, HOLD, RELEASE } phase;
    float slip, integral, pressure;
    int releases;
};

static float clamp(float value, float low, float high) {
    return value < low ? low : value > high ? high : value;
}

/* Friction peaks at the best slip, and falls off as the wheel locks. */
static float friction(float grip, float slip) {
    return grip * 2 * BEST_SLIP * slip / (BEST_SLIP * BEST_SLIP + slip * slip);
}

static void control(struct controller *c, float measured_slip, float pedal) {
    float change = 0.6f * (measured_slip - c->slip);
    c->slip += change;
    float error = BEST_SLIP - c->slip;

    if (error < -0.05f && change > 0) {
        c->releases += c->phase != RELEASE;
        c->phase = RELEASE;
        c->pressure *= 0.7f;
        c->integral = 0;
    } else if (fabsf(error) < 0.02f || (c->phase != APPLY && error < 0)) {
        c->phase = HOLD;
    } else {
        c->phase = APPLY;
        c->integral = clamp(c->integral + error * STEP, -0.05f, 0.05f);
        c->pressure += 0.25f * error + 0.4f * c->integral - 0.1f * change;
    }
    c->pressure = clamp(c->pressure, 0, pedal);
}

static void advance(struct car *car, float slip, float pressure) {
    float road_force = friction(car->grip, slip) * car->load * GRAVITY;
    float drag = 0.1f * car->speed * car->speed;
    car->speed -= ((road_force + drag) / car->load + GRAVITY * car->slope) * STEP;
    car->wheel_speed += (road_force - pressure * MAX_FORCE) / WHEEL_MASS * STEP;
    car->wheel_speed = clamp(car->wheel_speed, 0, car->speed);
    car->distance += car->speed * STEP;
}

int main(int argc, char **argv) {
    if (argc != 7) {
        fprintf(stderr, "usage: brake SEED SPEED MASS GRIP SLOPE PEDAL\n");
        return 2;
    }
    uint32_t seed = strtoul(argv[1], NULL, 10);
    struct car car = {.speed = atof(argv[2]) / 3.6,
                      .load = atof(argv[3]) / 4,
                      .grip = atof(argv[4]),
                      .slope = atof(argv[5]) / 100};
    struct controller controller = {.phase = APPLY};
    float pedal = atof(argv[6]), worst_slip = 0;

    car.wheel_speed = car.speed;
    for (int step = 0; step < MAX_STEPS && car.speed > 1; step++) {
        seed = seed * 1664525 + 1013904223;
        float slip = 1 - car.wheel_speed / car.speed;
        float sensor_noise = ((int)(seed >> 22) - 512) * 0.00002f;
        control(&controller, slip + sensor_noise, pedal);
        advance(&car, slip, controller.pressure);
        if (slip > worst_slip)
            worst_slip = slip;
    }
    printf("%.2f %.2f %.3f %d\n", car.distance, car.speed, worst_slip, controller.releases);
    return 0;
}
