/* All that a kernel may use from its surroundings. */
#ifndef KERNEL_H
#define KERNEL_H

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sizes.h"

/* Runs the block that follows. A place that is visited often shares the cycles among its visits. */
#define REPEAT(code, visits)                                                                       \
    for (start_kernel(#code, (CYCLES_##code + (visits)-1) / (visits)); next_cycle();)
#define CHECK(condition) ((condition) ? (void)0 : fail_kernel(__LINE__))

static const char *kernel_code;
static uint64_t cycles_left, kernels_passed, random_state;

/* Scratch space of MEMORY_WORDS words, which holds whatever the last kernel left. */
static inline uint32_t *static_memory(void) {
    static uint32_t words[MEMORY_WORDS];
    return words;
}

/* All data comes from here, and so from the case's argument: no compiler can know it. */
static inline uint32_t random_word(void) {
    random_state = random_state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(random_state >> 32);
}

static inline uint32_t random_below(uint32_t bound) {
    return (uint32_t)((uint64_t)random_word() * bound >> 32);
}

/* From 0 up to 1. */
static inline double random_real(void) {
    return random_word() / 4294967296.0;
}

static inline void seed_kernels(int argc, char **argv) {
    random_state = argc > 1 ? strtoull(argv[1], NULL, 10) : 0;
}

static inline void start_kernel(const char *code, uint64_t cycles) {
    kernel_code = code;
    cycles_left = cycles;
}

static inline int next_cycle(void) {
    if (cycles_left > 0) {
        cycles_left--;
        return 1;
    }
    kernels_passed++;
    return 0;
}

__attribute__((noreturn, cold)) static inline void fail_kernel(int line) {
    printf("kernel %s failed its check on line %d\n", kernel_code, line);
    exit(1);
}

static inline int report_kernels(void) {
    printf("%llu kernels passed\n", (unsigned long long)kernels_passed);
    return 0;
}

#endif
