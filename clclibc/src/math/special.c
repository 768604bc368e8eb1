/* The error and gamma functions. Few programs use them, so they are short rather than fast. */
#include "math/wide.h"

#define INVERSE_ROOT_PI ((wide){0x1.20dd750429b6dp-1, 0x1.1ae3a914fed8p-57})
#define LOG_ROOT_TWO_PI ((wide){0x1.d67f1c864beb5p-1, -0x1.65b5a1b7ff5dfp-55})
#define TWELFTH ((wide){0x1.5555555555555p-4, 0x1.5555555555555p-58})

/* Where erf changes from its series to the continued fraction of erfc. */
#define SERIES_LIMIT 2.0
/* Stirling's series is good enough from here on. */
#define STIRLING_START 20.0

int signgam;

OUT_OF_LINE static wide product(wide a, wide b) {
    return multiply(a, b);
}

OUT_OF_LINE static wide quotient(wide a, wide b) {
    return divide(a, b);
}

INLINE wide unscaled(struct scaled scaled) {
    return times(scaled.value, power_of_two(scaled.exponent));
}

/* factor * e^(-x^2) / sqrt(pi) */
static struct scaled times_bell(wide factor, double x) {
    struct scaled bell = __clc_exp(exact_product(x, -x));
    return (struct scaled){product(product(bell.value, INVERSE_ROOT_PI), factor), bell.exponent};
}

static wide erf_by_series(double x) {
    wide ratio = exact_product(x, 2 * x), term = widen(2 * x), sum = term;
    for (double odd = 3; absolute(term.high) > absolute(sum.high) * 0x1p-80; odd += 2) {
        term = quotient(product(term, ratio), widen(odd));
        sum = add(sum, term);
    }
    return unscaled(times_bell(sum, x));
}

static struct scaled erfc_by_fraction(double x) {
    wide denominator = widen(x);
    for (int depth = 16 + 400 / (x * x); depth; depth--)
        denominator = add_double(quotient(widen(depth / 2.), denominator), x);
    return times_bell(quotient(widen(1), denominator), x);
}

/* For x >= 0. */
static wide erf_of(double x) {
    enum { SATURATED = 7 };
    if (x < SERIES_LIMIT)
        return erf_by_series(x);
    return x > SATURATED ? widen(1) : add_double(negate(unscaled(erfc_by_fraction(x))), 1);
}

double erf(double x) {
    if (!x || isnan(x))
        return x;
    if (absolute(x) < 0x1p-900)
        return with_sign_of(x,
                            __clc_unscale((struct scaled){
                                multiply_double(INVERSE_ROOT_PI, absolute(x) * 0x1p1000), -999}));
    return with_sign_of(x, erf_of(absolute(x)).high);
}

double erfc(double x) {
    enum { VANISHED = 28 };
    if (isnan(x))
        return x;
    if (x < SERIES_LIMIT)
        return add_double(times(erf_of(absolute(x)), x < 0 ? 1 : -1), 1).high;
    return isinf(x) ? 0 : x > VANISHED ? range_error(0) : __clc_unscale(erfc_by_fraction(x));
}

/* log(gamma(x)) for x > 0 */
static wide log_gamma(wide x) {
    wide skipped = widen(1);
    for (; x.high < STIRLING_START; x = add_double(x, 1))
        skipped = product(skipped, x);
    wide inverse = quotient(widen(1), x);
    double square = inverse.high * inverse.high;
    double tail =
        square *
        (-1. / 360 +
         square *
             (1. / 1260 +
              square * (-1. / 1680 +
                        square * (1. / 1188 +
                                  square * (-691. / 360360 +
                                            square * (1. / 156 - square * (3617. / 122400)))))));
    wide leading = subtract(product(add_double(x, -0.5), __clc_log(x)), x);
    wide series = add(LOG_ROOT_TWO_PI, product(inverse, add_double(TWELFTH, tail)));
    return subtract(add(leading, series), __clc_log(skipped));
}

/* log |gamma(x)|, away from the poles, by reflection where x is negative. */
static wide log_of_gamma_size(double x) {
    if (absolute(x) < 0x1p-80)
        return negate(__clc_log(widen(absolute(x))));
    wide positive = log_gamma(x > 0 ? widen(x) : exact_sum(1, -x));
    if (x > 0)
        return positive;
    wide sine = __clc_sin_pi(x);
    return subtract(__clc_log(quotient(PI, sine.high < 0 ? negate(sine) : sine)), positive);
}

INLINE int gamma_sign(double x) {
    return signbit(x) && (!x || (!is_whole(x) && is_odd(__builtin_floor(x)))) ? -1 : 1;
}

double lgamma(double x) {
    signgam = gamma_sign(x);
    if (!isfinite(x))
        return isnan(x) ? x : INFINITY;
    if (x <= 0 && is_whole(x))
        return range_error(INFINITY);
    if (x > 0x1p900)
        return checked(multiply_double(add_double(__clc_log(widen(x)), -1), x * 0x1p-200).high *
                       0x1p200);
    return x == 1 || x == 2 ? 0 : log_of_gamma_size(x).high;
}

double tgamma(double x) {
    enum { OUT_OF_RANGE = 200 };
    if (isnan(x) || x == INFINITY)
        return x;
    if (x < 0 && is_whole(x))
        return domain_error(NAN);
    if (!x || absolute(x) > OUT_OF_RANGE)
        return range_error(gamma_sign(x) * (x < 0 ? 0. : INFINITY));
    return gamma_sign(x) * __clc_unscale(__clc_exp(log_of_gamma_size(x)));
}
