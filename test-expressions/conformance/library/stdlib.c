/* The heap, sorting, random numbers, the environment and the end of a program. */
#define _GNU_SOURCE
#include "../random.h"

#include <assert.h>
#include <errno.h>
#include <inttypes.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

/* Allocates far more than an arena holds, so freed blocks must be reused. */
static void churn_heap(void) {
    enum { SLOTS = 16 };
    unsigned char *blocks[SLOTS] = {0};
    unsigned sizes[SLOTS] = {0}, sum = 0;
    for (int round = 0; round < 300; round++) {
        unsigned slot = below(SLOTS), size = 1 + below(below(4) ? 60 : 700), kept = 0,
                 kind = below(4);
        if (kind == 0) {
            kept = size < sizes[slot] ? size : sizes[slot];
            blocks[slot] = realloc(blocks[slot], size);
        } else {
            free(blocks[slot]);
            kept = kind == 1 ? size : 0;
            blocks[slot] = kind == 1   ? calloc(size, 1)
                           : kind == 2 ? malloc(size)
                                       : aligned_alloc(64, size);
        }
        assert((uintptr_t)blocks[slot] % (kind == 3 ? 64 : 16) == 0);
        for (unsigned index = 0; index < kept; index++)
            sum = sum * 31 + blocks[slot][index];
        memset(blocks[slot], round, sizes[slot] = size);
    }
    for (int round = 0; round < 100000; round++) {
        char *volatile block = malloc(20000);
        free(block);
    }
    printf("heap %u\n", sum);
}

static void refuse_absurd_sizes(void) {
    volatile size_t absurd = SIZE_MAX / 2;
    void *volatile refused = malloc(absurd);
    printf("%d %d", !refused, errno);
    refused = calloc(absurd, 4);
    void *aligned = NULL;
    printf(" %d %d", !refused, posix_memalign(&aligned, 3, 8));
    printf(" %d", posix_memalign(&aligned, 256, 8));
    printf(" %d\n", !reallocarray(aligned, absurd, absurd));
}

struct record {
    int key, arrival;
    char padding[5];
};

static unsigned comparisons;

static int by_key(const void *left, const void *right) {
    comparisons++;
    return ((const struct record *)left)->key - ((const struct record *)right)->key;
}

static int by_sign(const void *left, const void *right, void *sign) {
    return (*(const int *)left - *(const int *)right) * *(int *)sign;
}

static void sort_and_search(void) {
    struct record records[50];
    int numbers[50], count = below(50), sign = -1;
    for (int index = 0; index < count; index++)
        records[index] = (struct record){numbers[index] = below(20), index};
    qsort(records, count, sizeof *records, by_key);
    qsort_r(numbers, count, sizeof *numbers, by_sign, &sign);
    for (int index = 0; index < count; index++)
        printf("%d.%d/%d ", records[index].key, records[index].arrival, numbers[index]);
    for (struct record wanted = {0}; wanted.key < 20; wanted.key += 3) {
        struct record *found = bsearch(&wanted, records, count, sizeof *records, by_key);
        printf("%d ", found ? found->arrival : -1);
    }
    printf("%u\n", comparisons);
}

static void draw_numbers(void) {
    unsigned seed = random_integer();
    printf("%d", rand());
    srand(seed);
    for (int count = 0; count < 40; count++)
        printf(" %d", rand());
    srandom(seed + 1);
    printf(" %ld", random());
    printf(" %d", rand_r(&seed));
    printf(" %ld", lrand48());
    srand48(seed);
    printf(" %ld", mrand48());
    printf(" %ld\n", (long)(drand48() * 0x1p48));
}

static void divide(void) {
    long value = (int)random_bits();
    int divisor = 2 + below(100);
    printf("%d %ld %lld %jd ", abs(divisor - 50), labs(value), llabs(value), imaxabs(value));
    printf("%d %ld %lld %jd\n", div(value, divisor).quot, ldiv(value, -divisor).rem,
           lldiv(value, divisor).quot, imaxdiv(value, divisor).rem);
}

static void use_environment(const char *value) {
    printf("%s %d %s %s", getenv("LC_ALL"), !getenv("HOME"), setlocale(LC_ALL, ""),
           localeconv()->decimal_point);
    setenv("NAME", value, 0);
    setenv("NAME", "ignored", 0);
    printf(" %s", getenv("NAME"));
    putenv("NAME=replaced");
    printf(" %s", getenv("NAME"));
    unsetenv("NAME");
    printf(" %d", !getenv("NAME"));
    printf(" %d\n", signal(SIGUSR1, exit) == SIG_DFL);
}

static void run_last(void) {
    puts("last");
}

static void run_added(void) {
    puts("added while exiting");
}

static void run_first(void) {
    puts("first");
    atexit(run_added);
}

int main(int argc, char **argv) {
    seed_with(argv[1]);
    atexit(run_last);
    atexit(run_first);
    churn_heap();
    refuse_absurd_sizes();
    sort_and_search();
    draw_numbers();
    divide();
    use_environment(argv[1]);
    if (below(2))
        exit(256);
    return EXIT_SUCCESS;
}
