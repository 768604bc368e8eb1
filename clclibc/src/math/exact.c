/* The functions whose result IEEE 754 fixes exactly. */
#include "math/wide.h"
#include "rounding.h"

double fabs(double x) {
    return absolute(x);
}

double copysign(double x, double sign) {
    return with_sign_of(sign, x);
}

double floor(double x) {
    return __builtin_floor(x);
}

double ceil(double x) {
    return __builtin_ceil(x);
}

double trunc(double x) {
    return __builtin_trunc(x);
}

double rint(double x) {
    return __builtin_rint(x);
}

double nearbyint(double x) {
    return __builtin_rint(x);
}

double round(double x) {
    return __builtin_trunc(x + with_sign_of(x, 0x1.fffffffffffffp-2));
}

/* x86 gives the least long for what is out of range. */
INLINE long to_long(double whole) {
    return absolute(whole) < 0x1p63 ? (long)whole : LONG_MIN;
}

long lrint(double x) {
    return to_long(rint(x));
}

long long llrint(double x) {
    return lrint(x);
}

long lround(double x) {
    return to_long(round(x));
}

long long llround(double x) {
    return lround(x);
}

double sqrt(double x) {
    return RARELY(x < 0) ? domain_error(INVALID) : __builtin_sqrt(x);
}

double fmax(double x, double y) {
    return x > y || isnan(y) ? x : y;
}

double fmin(double x, double y) {
    return x < y || isnan(y) ? x : y;
}

double fdim(double x, double y) {
    return x <= y                       ? 0
           : isfinite(x) && isfinite(y) ? checked(x - y)
           : isnan(x)                   ? x
           : isnan(y)                   ? y
                                        : INFINITY;
}

double nan(const char *payload) {
    if (*payload)
        __device_needs_native();
    return NAN;
}

int finite(double x) {
    return isfinite(x);
}

int(isnan)(double x) {
    return isnan(x);
}

int(isinf)(double x) {
    return isinf(x);
}

double modf(double x, double *whole) {
    *whole = __builtin_trunc(x);
    return with_sign_of(x, isinf(x) ? 0 : x - *whole);
}

/* With the mantissa's leading bit in place 52, even for a subnormal. */
INLINE struct binary normal_binary(double x) {
    struct binary binary = binary_of(x);
    int shift = __builtin_clzl(binary.mantissa) - 11;
    return (struct binary){binary.mantissa << shift, binary.exponent - shift};
}

INLINE bool is_ordinary(double x) {
    return x && isfinite(x);
}

static double compose(uint64_t mantissa, int exponent, bool more, double sign) {
    return with_sign_of(sign, from_bits(round_binary(mantissa, exponent, more, false).bits));
}

double frexp(double x, int *exponent) {
    *exponent = 0;
    if (!is_ordinary(x))
        return x;
    struct binary binary = normal_binary(x);
    *exponent = binary.exponent + 53;
    return with_sign_of(x, (int64_t)binary.mantissa * 0x1p-53);
}

int ilogb(double x) {
    if (is_ordinary(x))
        return normal_binary(x).exponent + 52;
    errno = EDOM;
    return isinf(x) ? INT_MAX : INT_MIN;
}

double logb(double x) {
    return is_ordinary(x) ? ilogb(x) : !x ? -INFINITY : isnan(x) ? x : INFINITY;
}

double scalbln(double x, long exponent) {
    enum { LIMIT = 3000 };
    if (!is_ordinary(x))
        return x;
    if (exponent > -1000 && exponent < 1000)
        return checked(x * power_of_two(exponent));
    struct binary binary = binary_of(x);
    exponent = exponent > LIMIT ? LIMIT : exponent < -LIMIT ? -LIMIT : exponent;
    return checked(compose(binary.mantissa, binary.exponent + exponent, false, x));
}

double scalbn(double x, int exponent) {
    return scalbln(x, exponent);
}

double ldexp(double x, int exponent) {
    return scalbln(x, exponent);
}

double nextafter(double x, double toward) {
    if (isnan(x) || isnan(toward) || x == toward)
        return isnan(x) ? x : toward;
    if (!x)
        return with_sign_of(toward, 0x1p-1074);
    double next = from_bits(bits_of(x) + ((x < toward) == (x > 0) ? 1 : -1));
    return isnormal(next) ? next : range_error(next);
}

/* |x| mod |y| by long division, with the quotient's lowest bits. */
static double divide_whole(double x, double y, unsigned *quotient) {
    *quotient = 0;
    if (absolute(x) < absolute(y))
        return absolute(x);
    struct binary dividend = binary_of(x), divisor = binary_of(y);
    /* A short divisor, such as an integer, leaves room for long steps. */
    int left = dividend.exponent - divisor.exponent, zeros = __builtin_ctzl(divisor.mantissa);
    zeros = zeros < left ? zeros : left;
    uint64_t modulus = divisor.mantissa >> zeros, rest = dividend.mantissa, bits = 0;
    left -= zeros;
    do {
        int step = __builtin_clzl(rest | 1) < left ? __builtin_clzl(rest | 1) : left;
        rest <<= step;
        bits = (bits << step) + rest / modulus;
        rest %= modulus;
        left -= step;
    } while (left);
    *quotient = bits;
    return compose(rest, divisor.exponent + zeros, false, 1);
}

INLINE bool has_no_remainder(double x, double y) {
    return !isfinite(x) || isnan(y) || !y;
}

INLINE double missing_remainder(double x, double y) {
    return isnan(x) ? x : isnan(y) ? y : domain_error(INVALID);
}

double fmod(double x, double y) {
    unsigned quotient;
    return has_no_remainder(x, y) ? missing_remainder(x, y)
                                  : with_sign_of(x, divide_whole(x, y, &quotient));
}

double remquo(double x, double y, int *low_bits) {
    if (has_no_remainder(x, y))
        return isnan(x) ? x : isnan(y) ? y : INVALID;
    unsigned quotient;
    double rest = divide_whole(x, y, &quotient), to_next = absolute(y) - rest;
    bool rounds_up = rest > to_next || (rest == to_next && quotient & 1);
    int magnitude = (quotient & 7) + rounds_up;
    *low_bits = signbit(x) == signbit(y) ? magnitude : -magnitude;
    return with_sign_of(x, 1) * (rounds_up ? -to_next : rest);
}

double remainder(double x, double y) {
    int low_bits;
    return has_no_remainder(x, y) ? missing_remainder(x, y) : remquo(x, y, &low_bits);
}

/* Whatever is shifted out is remembered in the lowest bit. */
INLINE unsigned __int128 shift_sticky(unsigned __int128 value, int bits) {
    return bits > 127 ? 1 : value >> bits | (value >> bits << bits != value);
}

double fma(double x, double y, double z) {
    if (!is_ordinary(x) || !is_ordinary(y) || !is_ordinary(z)) {
        bool is_real_product = is_ordinary(x) && is_ordinary(y);
        return !is_real_product ? x * y + z : z ? z : x * y;
    }
    struct binary a = normal_binary(x), b = normal_binary(y), c = normal_binary(z);
    unsigned __int128 product = (unsigned __int128)a.mantissa * b.mantissa << 20;
    unsigned __int128 addend = (unsigned __int128)c.mantissa << 72;
    int product_exponent = a.exponent + b.exponent - 20, addend_exponent = c.exponent - 72;
    int exponent = product_exponent > addend_exponent ? product_exponent : addend_exponent;
    product = shift_sticky(product, exponent - product_exponent);
    addend = shift_sticky(addend, exponent - addend_exponent);
    __int128 sum = (signbit(x) != signbit(y) ? -product : product) + (z < 0 ? -addend : addend);
    unsigned __int128 size = sum < 0 ? -sum : sum;
    int excess = size >> 64 ? 64 - __builtin_clzl(size >> 64) : 0;
    return compose(shift_sticky(size, excess), exponent + excess, false, sum < 0 ? -1 : 1);
}

/* What the compiler calls for __builtin_powi. */
double __powidf2(double x, int exponent) {
    double power = 1;
    for (unsigned bits = __builtin_abs(exponent); bits; bits >>= 1, x *= x)
        power *= bits & 1 ? x : 1;
    return exponent < 0 ? 1 / power : power;
}
