/* Exact decimal numbers, for printing and reading floating point of any magnitude. */
#ifndef CLCLIBC_DECIMAL_H
#define CLCLIBC_DECIMAL_H

#include "common.h"

/* No digit after these decides the rounding of a double, beyond being zero or not. */
enum { DECIMAL_SIGNIFICANT = 770 };

/* An integer, times 10^exponent. */
struct decimal {
    int exponent, used;
    /* Nine digits each, the lowest first. Dividing by 2^1024 adds 716 digits. */
    uint32_t limbs[174];
};

/* The one number that there is room for. It lives in the heap, from the first call on. */
struct decimal *__clc_decimal(uint64_t integer);
void __clc_decimal_multiply_add(struct decimal *, uint32_t factor, uint32_t addend);
/* Multiplies by 2^power. */
void __clc_decimal_scale(struct decimal *, int power);
/* The digit worth 10^place. */
int __clc_decimal_digit(const struct decimal *, int place);
/* The places of the highest and the lowest digit other than zero, or 0 for zero. */
int __clc_decimal_highest(const struct decimal *);
int __clc_decimal_lowest(const struct decimal *);
/* Rounds to a multiple of 10^place, a tie to even. */
void __clc_decimal_round(struct decimal *, int place);

INLINE uint64_t power_of_ten(int exponent) {
    return (exponent & 1 ? 10U : 1) * (exponent & 2 ? 100U : 1) * (exponent & 4 ? 10000U : 1) *
           (exponent & 8 ? 100000000UL : 1) * (exponent & 16 ? 10000000000000000UL : 1);
}

#endif
