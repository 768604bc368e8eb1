/* viterbi SEED BITS NOISE: sends a random message over a noisy channel with a rate-1/2
 * convolutional code of constraint length 5, and decodes it from soft decisions. Prints the bit
 * errors that remain, the path's cost and a digest of the decoded message. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MEMORY 4
#define STATES (1 << MEMORY)
#define MAX_BITS 192
#define MAX_STEPS (MAX_BITS + MEMORY)

static uint32_t seed;
/* The two code bits for each content of the shift register. */
static uint8_t code[2 * STATES];

static int random_byte(void) {
    seed = seed * 1664525 + 1013904223;
    return seed >> 24;
}

static int parity(int bits) {
    bits ^= bits >> 4;
    bits ^= bits >> 2;
    return (bits ^ bits >> 1) & 1;
}

/* From 0, surely a zero, to 15, surely a one. */
static uint8_t transmit(int bit, int noise) {
    int disturbance = random_byte();
    disturbance -= random_byte();
    int level = (bit ? 12 : 3) + disturbance * noise / 256;
    return level < 0 ? 0 : level > 15 ? 15 : level;
}

static void encode(const uint8_t *message, int steps, int noise, uint8_t *received) {
    int shifted = 0;
    for (int step = 0; step < steps; step++) {
        shifted = (shifted << 1 | message[step]) & (2 * STATES - 1);
        received[2 * step] = transmit(code[shifted] >> 1, noise);
        received[2 * step + 1] = transmit(code[shifted] & 1, noise);
    }
}

static int decode(const uint8_t *received, int steps, uint8_t *decoded) {
    uint16_t cost[STATES], next[STATES], choices[MAX_STEPS];
    for (int state = 0; state < STATES; state++)
        cost[state] = state ? 1000 : 0;

    for (int step = 0; step < steps; step++) {
        int a = received[2 * step], b = received[2 * step + 1];
        int branch[4] = {a + b, a + 15 - b, 15 - a + b, 30 - a - b};
        int chosen = 0;
        for (int state = 0; state < STATES; state++) {
            int low = cost[state >> 1] + branch[code[state]];
            int high = cost[(state + STATES) >> 1] + branch[code[state + STATES]];
            next[state] = high < low ? high : low;
            chosen |= (high < low) << state;
        }
        choices[step] = chosen;
        memcpy(cost, next, sizeof cost);
    }

    for (int step = steps - 1, state = 0; step >= 0; step--) {
        decoded[step] = state & 1;
        state = (state + (choices[step] >> state & 1) * STATES) >> 1;
    }
    return cost[0];
}

int main(int argc, char **argv) {
    uint8_t message[MAX_STEPS], received[2 * MAX_STEPS], decoded[MAX_STEPS];
    int bits = argc == 4 ? atoi(argv[2]) : 0;
    if (bits < 1 || bits > MAX_BITS) {
        fprintf(stderr, "usage: viterbi SEED BITS NOISE\n");
        return 2;
    }
    seed = strtoul(argv[1], NULL, 10);
    for (int shifted = 0; shifted < 2 * STATES; shifted++)
        code[shifted] = parity(shifted & 0x19) << 1 | parity(shifted & 0x1b);
    for (int i = 0; i < bits + MEMORY; i++)
        message[i] = i < bits ? random_byte() >> 7 : 0;

    encode(message, bits + MEMORY, atoi(argv[3]), received);
    int cost = decode(received, bits + MEMORY, decoded);

    int errors = 0;
    uint32_t digest = 0;
    for (int i = 0; i < bits; i++) {
        errors += decoded[i] != message[i];
        digest = digest * 3 + decoded[i];
    }
    printf("%d %d %08x\n", errors, cost, digest);
    return 0;
}
