/* Exponentials, logarithms, powers and the hyperbolic functions. */
#include "math/wide.h"
#include "rounding.h"

#define LN10 ((wide) @ @dd(ln(10)) @ @)
#define LOG2_E ((wide) @ @dd(1 / ln(2)) @ @)
#define LOG10_E ((wide) @ @dd(1 / ln(10)) @ @)
#define THIRD ((wide) @ @dd(mpf(1) / 3) @ @)

/* e to this power is far out of range. */
#define EXP_LIMIT 1400.0
/* Below this, x squared vanishes beside 1. */
#define TINY 0x1p-28

enum { STEPS = 64, FIRST_LOG = 45 };

/* 2^(i / 64) */
static const wide powers[STEPS] = {@@table(2**(mpf(i)/64) for i in range(64))@@};

/* log(i / 64), for i from 45 to 91 */
static const wide logarithms[] = {@@table(ln(mpf(i)/64) for i in range(45,92))@@};

struct scaled __clc_exp(wide x) {
    /* log(2) / 64. The first piece is short, so that its multiples are exact. */
    const wide step = { @ @pieces(ln(2) / 64, 34, 2) @ @ };
    double steps = __builtin_rint(x.high * (STEPS * M_LOG2E));
    wide rest = exact_sum(x.high - steps * step.high, x.low - steps * step.low);
    double r = rest.high;
    double tail =
        r * r * r * (1. / 6 + r * (1. / 24 + r * (1. / 120 + r * (1. / 720 + r * (1. / 5040)))));
    wide half_square = exact_product(r, r / 2), growth = ordered_sum(r, half_square.high);
    growth = ordered_sum(growth.high, growth.low + (tail + half_square.low + rest.low * (1 + r)));
    wide power = powers[(int)steps & (STEPS - 1)];
    return (struct scaled){add(power, multiply(power, growth)), (int)steps >> 6};
}

wide __clc_log(wide x) {
    int exponent = 0;
    if (RARELY(x.high < 0x1p-1000 || x.high > 0x1p1000)) {
        exponent = x.high < 1 ? -128 : 128;
        x = times(x, power_of_two(-exponent));
    }
    int shift = (int64_t)(bits_of(x.high) - bits_of(M_SQRT1_2)) >> 52;
    x = times(x, power_of_two(-shift));
    double steps = __builtin_rint(x.high * STEPS), near = steps / STEPS;
    /* log(x / near) = 2 atanh(s) */
    wide s = divide(exact_sum(x.high - near, x.low), add_double(x, near));
    double square = s.high * s.high;
    double tail =
        s.high * square * (1. / 3 + square * (1. / 5 + square * (1. / 7 + square * (1. / 9))));
    wide known = add(multiply_double(LN2, exponent + shift), logarithms[(int)steps - FIRST_LOG]);
    return add(known, times(ordered_sum(s.high, s.low + tail), 2));
}

OUT_OF_LINE static double unscale_near_limits(double high, double low, int exponent) {
    struct binary binary = binary_of(high);
    uint64_t mantissa = (binary.mantissa << 2) - (low < 0);
    return checked(
        from_bits(round_binary(mantissa, binary.exponent + exponent - 2, low, false).bits));
}

double __clc_unscale(struct scaled scaled) {
    if (RARELY(__builtin_abs(scaled.exponent) > 800))
        return unscale_near_limits(scaled.value.high, scaled.value.low, scaled.exponent);
    return scaled.value.high * power_of_two(scaled.exponent);
}

INLINE double clamp(double x) {
    return x > EXP_LIMIT ? EXP_LIMIT : x < -EXP_LIMIT ? -EXP_LIMIT : x;
}

INLINE double exp_of_wide(wide x) {
    return __clc_unscale(__clc_exp(absolute(x.high) < EXP_LIMIT ? x : widen(clamp(x.high))));
}

INLINE double exp_of_not_finite(double x) {
    return x < 0 ? 0 : x;
}

double exp(double x) {
    return isfinite(x) ? exp_of_wide(widen(x)) : exp_of_not_finite(x);
}

double exp2(double x) {
    return isfinite(x) ? exp_of_wide(multiply_double(LN2, clamp(x))) : exp_of_not_finite(x);
}

double exp10(double x) {
    return isfinite(x) ? exp_of_wide(multiply_double(LN10, clamp(x))) : exp_of_not_finite(x);
}

/* For an argument below 700 in magnitude. */
static wide exp_minus_one(double x) {
    if (absolute(x) < 0x1p-20)
        return ordered_sum(x, x * x * (1. / 2 + x * (1. / 6 + x * (1. / 24))));
    struct scaled power = __clc_exp(widen(x));
    return add_double(times(power.value, power_of_two(power.exponent)), -1);
}

double expm1(double x) {
    return !x ? x : absolute(x) < 100 ? exp_minus_one(x).high : x < 0 ? -1 : exp(x);
}

INLINE bool has_finite_log(double x) {
    return x > 0 && x < INFINITY;
}

INLINE double log_of_special(double x, double invalid) {
    return !x ? range_error(-INFINITY) : x < 0 ? domain_error(invalid) : x;
}

double log(double x) {
    return has_finite_log(x) ? __clc_log(widen(x)).high : log_of_special(x, INVALID);
}

double log2(double x) {
    return has_finite_log(x) ? multiply(__clc_log(widen(x)), LOG2_E).high
                             : log_of_special(x, INVALID);
}

double log10(double x) {
    return has_finite_log(x) ? multiply(__clc_log(widen(x)), LOG10_E).high : log_of_special(x, NAN);
}

double log1p(double x) {
    if (absolute(x) < 0x1p-54 || isnan(x))
        return x;
    return has_finite_log(1 + x) ? __clc_log(exact_sum(1, x)).high : log_of_special(1 + x, INVALID);
}

/* The magnitude of a power whose base is zero or infinite, or whose exponent is infinite. */
INLINE double extreme_power(double base, double y) {
    if ((base > 1) != (y > 0))
        return 0;
    return !base && isfinite(y) ? range_error(INFINITY) : INFINITY;
}

/* Exact wherever the power fits a wide number, so that one halfway between two doubles, such as
   10^23, rounds to the even one. */
INLINE double small_whole_power(double base, unsigned exponent) {
    wide power = widen(base);
    for (int bit = 30 - __builtin_clz(exponent); bit >= 0; bit--) {
        power = multiply(power, power);
        if (exponent >> bit & 1)
            power = multiply_double(power, base);
    }
    return power.high;
}

double pow(double x, double y) {
    if (!y || x == 1)
        return 1;
    if (isnan(x) || isnan(y))
        return !isnan(x) ? y : is_odd(y) ? NAN : x;
    if (x < 0 && isfinite(x) && !is_whole(y))
        return domain_error(INVALID);
    double base = absolute(x), magnitude;
    if (base == 1) {
        magnitude = 1;
    } else if (RARELY(!has_finite_log(base) || isinf(y))) {
        magnitude = extreme_power(base, y);
    } else if (is_whole(y) && y > 0 && y <= 32 && base > 0x1p-28 && base < 0x1p28) {
        magnitude = small_whole_power(base, y);
    } else {
        double exponent = absolute(y) < 0x1p70 ? y : with_sign_of(y, 0x1p70);
        magnitude = exp_of_wide(multiply_double(__clc_log(widen(base)), exponent));
    }
    return is_odd(y) ? with_sign_of(x, magnitude) : magnitude;
}

double cbrt(double x) {
    if (!has_finite_log(absolute(x)))
        return x;
    return with_sign_of(x, exp_of_wide(multiply(__clc_log(widen(absolute(x))), THIRD)));
}

double hypot(double x, double y) {
    if (!isfinite(x) || !isfinite(y))
        return isinf(x) || isinf(y) ? INFINITY : isnan(x) ? x : y;
    double larger = absolute(absolute(x) > absolute(y) ? x : y);
    if (!larger)
        return 0;
    int exponent = binary_of(larger).exponent + 52;
    exponent -= exponent > 0;
    x *= power_of_two(-exponent);
    y *= power_of_two(-exponent);
    wide root = square_root(add(exact_product(x, x), exact_product(y, y)));
    return __clc_unscale((struct scaled){root, exponent});
}

/* Beyond this, e^-x vanishes beside e^x. */
#define LARGE 40.0

INLINE double half_exp(double x) {
    return isinf(x) ? INFINITY : exp_of_wide(add_double(negate(LN2), absolute(x)));
}

double sinh(double x) {
    if (!(absolute(x) > TINY))
        return x;
    if (absolute(x) > LARGE)
        return with_sign_of(x, half_exp(x));
    wide growth = exp_minus_one(absolute(x));
    return with_sign_of(x, add(growth, divide(growth, add_double(growth, 1))).high / 2);
}

double cosh(double x) {
    if (!(absolute(x) < LARGE))
        return isnan(x) ? x : half_exp(x);
    wide power = add_double(exp_minus_one(absolute(x)), 1);
    return add(power, divide(widen(1), power)).high / 2;
}

double tanh(double x) {
    if (!(absolute(x) > TINY))
        return x;
    wide growth = exp_minus_one(absolute(x) < LARGE ? 2 * absolute(x) : 2 * LARGE);
    return with_sign_of(x, divide(growth, add_double(growth, 2)).high);
}

/* log(x + sqrt(x^2 + offset)) */
static double inverse_hyperbolic(double x, double offset) {
    if (x > 0x1p40)
        return isinf(x) ? x : add(__clc_log(widen(x)), LN2).high;
    return __clc_log(add_double(square_root(add_double(exact_product(x, x), offset)), x)).high;
}

double asinh(double x) {
    return absolute(x) > TINY ? with_sign_of(x, inverse_hyperbolic(absolute(x), 1)) : x;
}

double acosh(double x) {
    return isnan(x) ? x : x < 1 ? domain_error(INVALID) : inverse_hyperbolic(x, -1);
}

double atanh(double x) {
    double size = absolute(x);
    if (!(size > TINY))
        return x;
    if (size >= 1)
        return size > 1 ? domain_error(INVALID) : range_error(with_sign_of(x, INFINITY));
    return with_sign_of(x, __clc_log(divide(exact_sum(1, size), exact_sum(1, -size))).high / 2);
}
