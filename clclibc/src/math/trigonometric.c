/* The circular functions and their inverses. */
#include "math/wide.h"

#define TINY 0x1p-28

/* An angle is a number of steps of pi / 64, and a rest of at most half a step. */
enum { QUARTER = 32, TURN = 4 * QUARTER, SLOPES = 32 };

struct angle {
    unsigned steps;
    wide rest;
};

/* sin(i * pi / 64) */
static const wide sines[QUARTER + 1] = {@@table(sin(pi*i/64) for i in range(33))@@};

/* atan(i / 32) */
static const wide arctangents[SLOPES + 1] = {@@table(atan(mpf(i)/32) for i in range(33))@@};

/* The bits of 1 / (2 pi), from 64 places before the point. */
static const uint64_t turns_per_radian[] = {0, @ @words(1 / (2 * pi), 19) @ @};

INLINE uint64_t turn_bits_from(unsigned place) {
    const uint64_t *words = turns_per_radian + place / 64;
    return words[0] << place % 64 | words[1] >> 1 >> (63 - place % 64);
}

/* Of x / (2 pi) only the fraction matters, and so only a window of the constant's bits. */
OUT_OF_LINE static struct angle reduce_huge(double x) {
    struct binary binary = binary_of(x);
    uint64_t mantissa = binary.mantissa, place = binary.exponent + 64;
    uint64_t first = turn_bits_from(place), second = turn_bits_from(place + 64),
             third = turn_bits_from(place + 128);
    uint64_t carried = multiply_high(mantissa, third), middle = mantissa * second + carried;
    uint64_t top = mantissa * first + multiply_high(mantissa, second) + (middle < carried);
    unsigned steps = (top + (1UL << 56)) >> 57;
    int64_t upper = (int64_t)(top << 7) >> 16;
    int64_t centre = (top & 0x1FF) << 39 | middle >> 25;
    int64_t lower = (middle & 0x1FFFFFF) << 23 | mantissa * third >> 41;
    wide fraction = add_double(exact_sum(upper * 0x1p-48, centre * 0x1p-96), lower * 0x1p-144);
    return (struct angle){steps, multiply(fraction, times(PI, 1. / 64))};
}

INLINE struct angle reduce(double x) {
    /* pi / 64. All pieces but the last are short, so that their multiples are exact. */
    const double step[] = { @ @pieces(pi / 64, 28, 4) @ @ };
    if (RARELY(x > 0x1p20))
        return reduce_huge(x);
    double steps = __builtin_rint(x * (64 * M_1_PI));
    wide rest = add_double(exact_sum(x - steps * step[0], -steps * step[1]), -steps * step[2]);
    return (struct angle){(int)steps, ordered_sum(rest.high, rest.low - steps * step[3])};
}

INLINE wide sine_of_steps(unsigned steps) {
    unsigned in_half = steps % (2 * QUARTER);
    return times(sines[in_half > QUARTER ? 2 * QUARTER - in_half : in_half],
                 steps & 2 * QUARTER ? -1 : 1);
}

INLINE wide sine(struct angle angle, unsigned more_steps) {
    wide near_sine = sine_of_steps(angle.steps + more_steps);
    wide near_cosine = sine_of_steps(angle.steps + more_steps + QUARTER);
    double r = angle.rest.high, square = r * r;
    double sine_tail =
        r * square *
        (-1. / 6 + square * (1. / 120 + square * (-1. / 5040 + square * (1. / 362880))));
    double cosine_tail =
        square * (-1. / 2 + square * (1. / 24 + square * (-1. / 720 + square * (1. / 40320)))) -
        r * angle.rest.low;
    wide slope = exact_product(near_cosine.high, r), sum = ordered_sum(near_sine.high, slope.high);
    double small = sum.low + slope.low + near_sine.low + near_cosine.low * r +
                   near_cosine.high * (angle.rest.low + sine_tail);
    return ordered_sum(sum.high, small + near_sine.high * cosine_tail);
}

wide __clc_sin_pi(double x) {
    double in_turn = x - 2 * __builtin_rint(x / 2), steps = __builtin_rint(in_turn * 64);
    return sine((struct angle){(int)steps, multiply_double(PI, in_turn - steps / 64)}, 0);
}

INLINE double of_not_finite(double x) {
    return isnan(x) ? x : domain_error(INVALID);
}

static double shifted_sine(double x, unsigned steps) {
    return isfinite(x) ? sine(reduce(absolute(x)), steps).high : of_not_finite(x);
}

double sin(double x) {
    return absolute(x) < TINY ? x : shifted_sine(x, x < 0 ? TURN / 2 : 0);
}

double cos(double x) {
    return shifted_sine(x, QUARTER);
}

void sincos(double x, double *sine, double *cosine) {
    *sine = sin(x);
    *cosine = cos(x);
}

double tan(double x) {
    if (!isfinite(x))
        return of_not_finite(x);
    if (absolute(x) < TINY)
        return x;
    struct angle angle = reduce(absolute(x));
    return divide(sine(angle, x < 0 ? TURN / 2 : 0), sine(angle, QUARTER)).high;
}

/* The angle of a point with y >= 0, of moderate size and not at the origin. */
static double angle_of(wide y, wide x) {
    bool is_behind = x.high<0, is_steep = y.high> absolute(x.high);
    x = is_behind ? negate(x) : x;
    wide slope = divide(is_steep ? x : y, is_steep ? y : x);
    double index = __builtin_rint(slope.high * SLOPES), near = index / SLOPES;
    wide rest = divide(add_double(slope, -near), add_double(multiply_double(slope, near), 1));
    double square = rest.high * rest.high;
    double tail =
        rest.high * square *
        (-1. / 3 + square * (1. / 5 + square * (-1. / 7 + square * (1. / 9 - square * (1. / 11)))));
    wide angle = add(arctangents[(int)index], ordered_sum(rest.high, rest.low + tail));
    return add(times(PI, is_steep ? 0.5 : is_behind), is_steep == is_behind ? angle : negate(angle))
        .high;
}

double atan2(double y, double x) {
    if (isnan(x) || isnan(y))
        return isnan(x) ? x : y;
    if (!y || (isinf(x) && !isinf(y)))
        return with_sign_of(y, signbit(x) ? PI.high : 0);
    if (isinf(y))
        return with_sign_of(y, !isinf(x) ? M_PI_2 : x > 0 ? M_PI_4 : 3 * M_PI_4);
    if (x > 0 && absolute(y) < x * 0x1p-60)
        return checked(y / x);
    double larger = absolute(absolute(x) > absolute(y) ? x : y);
    double scale = larger > 0x1p500 ? 0x1p-600 : larger < 0x1p-500 ? 0x1p600 : 1;
    return with_sign_of(y, angle_of(widen(absolute(y) * scale), widen(x * scale)));
}

double atan(double x) {
    if (!(absolute(x) > TINY))
        return x;
    return with_sign_of(x, absolute(x) > 0x1p60 ? M_PI_2 : angle_of(widen(absolute(x)), widen(1)));
}

/* sqrt(1 - x^2) */
INLINE wide other_side(double x) {
    return square_root(add_double(exact_product(x, -x), 1));
}

double asin(double x) {
    if (!(absolute(x) > TINY))
        return x;
    return absolute(x) > 1 ? domain_error(NAN)
                           : with_sign_of(x, angle_of(widen(absolute(x)), other_side(x)));
}

double acos(double x) {
    return isnan(x) ? x : absolute(x) > 1 ? domain_error(NAN) : angle_of(other_side(x), widen(x));
}
