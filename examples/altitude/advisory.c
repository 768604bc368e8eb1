#include "advisory.h"

#include <stdbool.h>
#include <stdlib.h>

#define NORMAL_RATE 1500
#define STRONG_RATE 2500
#define REACTION_TIME 5
#define MINIMUM_QUALITY 15

/* The higher the aircraft, the earlier it is warned and the more room it keeps. */
static const struct layer {
    int top;
    int warning_time;
    int action_time;
    int guard_range;
    int separation;
} layers[] = {
    {5000, 28, 18, 1800, 320},
    {12000, 38, 24, 3200, 380},
    {24000, 44, 30, 4800, 460},
    {0, 50, 36, 6500, 640},
};

static const struct layer *layer_at(int altitude) {
    const struct layer *layer = layers;
    while (layer->top != 0 && altitude >= layer->top)
        layer++;
    return layer;
}

static int seconds_to_approach(const struct encounter *e, const struct layer *layer) {
    if (e->range <= layer->guard_range)
        return 0;
    if (e->closing <= 0)
        return 999;
    return (e->range - layer->guard_range) / e->closing;
}

/* How far above us the intruder passes if we fly at this rate. */
static int miss_distance(const struct encounter *e, int rate, int seconds) {
    return e->intruder_above + (e->intruder_rate - rate) * (seconds + REACTION_TIME) / 60;
}

static bool may_climb(const struct encounter *e) {
    bool conflicts = e->equipment == COORDINATES && e->intent == WILL_CLIMB;
    return !conflicts && e->ceiling - e->altitude >= 1000;
}

static bool may_descend(const struct encounter *e) {
    bool conflicts = e->equipment == COORDINATES && e->intent == WILL_DESCEND;
    return !conflicts && e->altitude - e->terrain >= 1100;
}

static struct decision resolve(const struct encounter *e, int seconds, int separation) {
    if (abs(miss_distance(e, 0, seconds)) >= separation || (!may_climb(e) && !may_descend(e)))
        return (struct decision){LEVEL_OFF, 0};

    int room_climbing = -miss_distance(e, NORMAL_RATE, seconds);
    int room_descending = miss_distance(e, -NORMAL_RATE, seconds);
    /* Reversing an advisory confuses the crew, so it has to gain something. */
    int reluctance = e->previous == CLIMB ? 200 : e->previous == DESCEND ? -200 : 0;

    if (may_climb(e) && (!may_descend(e) || room_climbing + reluctance >= room_descending))
        return (struct decision){CLIMB, room_climbing < separation ? STRONG_RATE : NORMAL_RATE};
    return (struct decision){DESCEND, room_descending < separation ? -STRONG_RATE : -NORMAL_RATE};
}

struct decision decide(const struct encounter *e) {
    const struct layer *layer = layer_at(e->altitude);
    int seconds = seconds_to_approach(e, layer);
    if (seconds > layer->warning_time)
        return (struct decision){CLEAR, 0};
    if (e->equipment == NO_ALTITUDE || e->track_quality < MINIMUM_QUALITY)
        return (struct decision){TRAFFIC, 0};

    int separation = layer->separation + 2 * (100 - e->track_quality);
    int miss = abs(miss_distance(e, e->rate, seconds));
    if (miss >= 2 * separation)
        return (struct decision){e->previous >= LEVEL_OFF ? TRAFFIC : CLEAR, 0};
    if (miss >= separation || seconds > layer->action_time)
        return (struct decision){TRAFFIC, 0};
    return resolve(e, seconds, separation);
}
