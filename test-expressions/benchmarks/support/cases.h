/* What a benchmark's cases.c uses to describe its distribution of cases. */
#ifndef CASES_H
#define CASES_H

#include <stddef.h>
#include <stdint.h>

/* Each cases.c defines this. No two cases get the same `unique`, and its order looks random. */
void describe_case(uint32_t unique);

/* Uniform, with both bounds included. */
long between(long low, long high);
int chance(int percent);
#define ONE_OF(array) (array)[between(0, sizeof(array) / sizeof *(array)-1)]

/* Adds an argument. */
void argument(const char *text);
void number_argument(long number);
/* Appends to standard input. */
void input(const char *text);
void number_input(long number);
size_t input_length(void);

struct draft {
    int argument_count;
    size_t arguments_length, input_length;
    char arguments[4096]; /* each ends with a null byte */
    char input[4096];
};

/* The case at this index, valid until the next call. */
const struct draft *draw_case(uint32_t index);

#endif
