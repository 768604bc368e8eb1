/* The functions of float, by way of those of double. */
#include "math/wide.h"

INLINE float narrow(double result) {
    if (RARELY(isnan(result)))
        return __builtin_copysignf(NAN, with_sign_of(result, 1));
    float narrowed = result;
    return result && isfinite(result) ? checked(narrowed) : narrowed;
}

#define UNARY(name)                                                                                \
    float name##f(float x) {                                                                       \
        return narrow(name(x));                                                                    \
    }
#define BINARY(name)                                                                               \
    float name##f(float x, float y) {                                                              \
        return narrow(name(x, y));                                                                 \
    }
#define EXACT(type, name)                                                                          \
    type name##f(float x) {                                                                        \
        return name(x);                                                                            \
    }
#define SINGLE_INSTRUCTION(name)                                                                   \
    float name##f(float x) {                                                                       \
        return __builtin_##name##f(x);                                                             \
    }

UNARY(acos)
UNARY(asin)
UNARY(atan)
UNARY(cos)
UNARY(sin)
UNARY(tan)
UNARY(acosh)
UNARY(asinh)
UNARY(atanh)
UNARY(cosh)
UNARY(sinh)
UNARY(tanh)
UNARY(exp)
UNARY(exp2)
UNARY(exp10)
UNARY(expm1)
UNARY(log)
UNARY(log2)
UNARY(log10)
UNARY(log1p)
UNARY(cbrt)
UNARY(erf)
UNARY(erfc)
UNARY(lgamma)
UNARY(tgamma)
BINARY(atan2)
BINARY(pow)
BINARY(hypot)
BINARY(fmod)
BINARY(remainder)
BINARY(fdim)
EXACT(float, round)
EXACT(float, logb)
EXACT(int, ilogb)
EXACT(long, lrint)
EXACT(long, lround)
EXACT(long long, llrint)
EXACT(long long, llround)
SINGLE_INSTRUCTION(fabs)
SINGLE_INSTRUCTION(floor)
SINGLE_INSTRUCTION(ceil)
SINGLE_INSTRUCTION(trunc)
SINGLE_INSTRUCTION(rint)
SINGLE_INSTRUCTION(nearbyint)

float sqrtf(float x) {
    return RARELY(x < 0) ? domain_error(INVALID) : __builtin_sqrtf(x);
}

float copysignf(float x, float sign) {
    return __builtin_copysignf(x, sign);
}

float fmaxf(float x, float y) {
    return x > y || isnan(y) ? x : y;
}

float fminf(float x, float y) {
    return x < y || isnan(y) ? x : y;
}

float nanf(const char *payload) {
    return nan(payload);
}

float frexpf(float x, int *exponent) {
    return frexp(x, exponent);
}

float scalblnf(float x, long exponent) {
    return narrow(scalbln(x, exponent));
}

float scalbnf(float x, int exponent) {
    return scalblnf(x, exponent);
}

float ldexpf(float x, int exponent) {
    return scalblnf(x, exponent);
}

float remquof(float x, float y, int *low_bits) {
    return remquo(x, y, low_bits);
}

float modff(float x, float *whole) {
    *whole = truncf(x);
    return copysignf(isinf(x) ? 0 : x - *whole, x);
}

void sincosf(float x, float *sine, float *cosine) {
    *sine = sinf(x);
    *cosine = cosf(x);
}

float nextafterf(float x, float toward) {
    if (isnan(x) || isnan(toward) || x == toward)
        return isnan(x) ? x : toward;
    if (!x)
        return copysignf(0x1p-149f, toward);
    float next = float_from_bits(bits_of_float(x) + ((x < toward) == (x > 0) ? 1 : -1));
    return isnormal(next) ? next : range_error(next);
}

/* Making an inexact sum odd keeps the second rounding from going the wrong way. */
float fmaf(float x, float y, float z) {
    wide sum = exact_sum((double)x * y, z);
    uint64_t bits = bits_of(sum.high);
    if (isfinite(sum.high) && sum.low && !(bits & 1))
        bits += (sum.low > 0) == (sum.high > 0) ? 1 : -1;
    return from_bits(bits);
}
