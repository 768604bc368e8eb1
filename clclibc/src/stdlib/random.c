/* Pseudo-random numbers, in glibc's sequences. */
#include "common.h"

#include <stdlib.h>

/* Each value is the sum of those 3 and 31 places earlier. A ring of 32 holds them. */
enum { SHORT_LAG = 3, LONG_LAG = 31, RING = 32, DISCARDED = 10 * LONG_LAG };

static uint32_t ring[RING];
/* Counts the values so far; 0 before seeding. */
static uint64_t produced;

INLINE uint32_t produce(unsigned index) {
    return ring[index % RING] = ring[(index - LONG_LAG) % RING] + ring[(index - SHORT_LAG) % RING];
}

OUT_OF_LINE void srand(unsigned seed) {
    int32_t word = seed ? seed : 1;
    for (unsigned index = 0; index < LONG_LAG; index++) {
        ring[(index + LONG_LAG - SHORT_LAG) % LONG_LAG] = word;
        int32_t remainder = word * 16807L % INT_MAX;
        word = remainder < 0 ? remainder + INT_MAX : remainder;
    }
    for (unsigned index = LONG_LAG; index < LONG_LAG + DISCARDED; index++)
        produce(index);
    produced = LONG_LAG + DISCARDED;
}

int rand(void) {
    if (RARELY(!produced))
        srand(1);
    return produce(produced++) >> 1;
}

void srandom(unsigned seed) {
    srand(seed);
}

long random(void) {
    return rand();
}

int rand_r(unsigned *seed) {
    unsigned result = 0;
    for (int part = 0; part < 3; part++) {
        *seed = *seed * 1103515245 + 12345;
        result = result << 10 ^ (*seed >> 16 & (part ? 0x3FF : 0x7FF));
    }
    return result;
}

static unsigned short state48[3];

static uint64_t next48(unsigned short state[3]) {
    uint64_t value = (uint64_t)state[2] << 32 | (uint32_t)state[1] << 16 | state[0];
    value = (value * 0x5DEECE66D + 11) & ((1UL << 48) - 1);
    state[0] = value;
    state[1] = value >> 16;
    state[2] = value >> 32;
    return value;
}

void srand48(long seed) {
    state48[0] = 0x330E;
    state48[1] = seed;
    state48[2] = seed >> 16;
}

double erand48(unsigned short state[3]) {
    return (int64_t)next48(state) * 0x1p-48;
}

long nrand48(unsigned short state[3]) {
    return next48(state) >> 17;
}

long jrand48(unsigned short state[3]) {
    return (int32_t)(next48(state) >> 16);
}

double drand48(void) {
    return erand48(state48);
}

long lrand48(void) {
    return nrand48(state48);
}

long mrand48(void) {
    return jrand48(state48);
}
