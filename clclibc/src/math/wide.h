/* Numbers of about 106 bits, as the sum of two doubles.

   The mathematical functions compute about 66 correct bits with these and round once. Their results
   are then the nearest doubles in all but about one case in ten thousand, on every device alike. */
#ifndef CLCLIBC_WIDE_H
#define CLCLIBC_WIDE_H

#include "common.h"

#include <math.h>

typedef struct {
    double high, low;
} wide;

/* value * 2^exponent, which may lie beyond the range of a double. */
struct scaled {
    wide value;
    int exponent;
};

#define PI ((wide){0x1.921fb54442d18p1, 0x1.1a62633145c07p-53})
#define LN2 ((wide){0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56})

INLINE wide widen(double value) {
    return (wide){value, 0};
}

INLINE wide negate(wide value) {
    return (wide){-value.high, -value.low};
}

/* Exact for a power of two. */
INLINE wide times(wide value, double factor) {
    return (wide){value.high * factor, value.low * factor};
}

/* Exact, if `larger` is zero or at least as large as `smaller`. */
INLINE wide ordered_sum(double larger, double smaller) {
    double high = larger + smaller;
    return (wide){high, smaller - (high - larger)};
}

INLINE wide exact_sum(double a, double b) {
    double high = a + b, from_b = high - a;
    return (wide){high, (a - (high - from_b)) + (b - from_b)};
}

/* Two halves of 26 bits each. */
INLINE wide halves(double value) {
    double high = from_bits((bits_of(value) + (1 << 26)) >> 27 << 27);
    return (wide){high, value - high};
}

INLINE wide exact_product(double a, double b) {
    wide x = halves(a), y = halves(b);
    double high = a * b;
    return (wide){high, x.high * y.high - high + x.high * y.low + x.low * y.high + x.low * y.low};
}

INLINE wide add(wide a, wide b) {
    wide sum = exact_sum(a.high, b.high);
    return ordered_sum(sum.high, sum.low + (a.low + b.low));
}

INLINE wide add_double(wide a, double b) {
    wide sum = exact_sum(a.high, b);
    return ordered_sum(sum.high, sum.low + a.low);
}

INLINE wide subtract(wide a, wide b) {
    return add(a, negate(b));
}

INLINE wide multiply(wide a, wide b) {
    wide product = exact_product(a.high, b.high);
    return ordered_sum(product.high, product.low + (a.high * b.low + a.low * b.high));
}

INLINE wide multiply_double(wide a, double b) {
    wide product = exact_product(a.high, b);
    return ordered_sum(product.high, product.low + a.low * b);
}

INLINE wide divide(wide a, wide b) {
    double reciprocal = 1 / b.high, quotient = a.high * reciprocal;
    wide product = exact_product(quotient, b.high);
    double remainder = a.high - product.high - product.low + a.low - quotient * b.low;
    return ordered_sum(quotient, remainder * reciprocal);
}

INLINE wide square_root(wide value) {
    double root = __builtin_sqrt(value.high);
    wide square = exact_product(root, root);
    return ordered_sum(root,
                       root ? (value.high - square.high - square.low + value.low) / (2 * root) : 0);
}

/* For exponents from -1022 to 1023. */
INLINE double power_of_two(int exponent) {
    return from_bits((uint64_t)(exponent + 1023) << 52);
}

INLINE double absolute(double value) {
    return __builtin_fabs(value);
}

INLINE double with_sign_of(double sign, double value) {
    return __builtin_copysign(value, sign);
}

INLINE bool is_whole(double value) {
    return __builtin_trunc(value) == value;
}

INLINE bool is_odd(double value) {
    return is_whole(value) && !is_whole(value / 2);
}

/* The NaN of an invalid operation on x86 has its sign set. A few glibc functions clear it. */
#define INVALID (-__builtin_nan(""))

INLINE double domain_error(double result) {
    errno = EDOM;
    return result;
}

INLINE double range_error(double result) {
    errno = ERANGE;
    return result;
}

/* For a result whose true value is neither zero nor infinite. */
INLINE double checked(double result) {
    return RARELY(!result || isinf(result)) ? range_error(result) : result;
}

/* For an argument below 1500 in magnitude. */
struct scaled __clc_exp(wide);
/* For a positive, finite argument. */
wide __clc_log(wide);
wide __clc_sin_pi(double);
/* Rounds a positive number once, even to a subnormal. */
double __clc_unscale(struct scaled);

#endif
