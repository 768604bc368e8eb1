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
static const wide sines[QUARTER + 1] = {
    {0, 0},
    {0x1.91f65f10dd814p-5, -0x1.912bd0d569a9p-61},
    {0x1.917a6bc29b42cp-4, -0x1.e2718d26ed688p-60},
    {0x1.2c8106e8e613ap-3, 0x1.13000a89a11ep-58},
    {0x1.8f8b83c69a60bp-3, -0x1.26d19b9ff8d82p-57},
    {0x1.f19f97b215f1bp-3, -0x1.42deef11da2c4p-57},
    {0x1.294062ed59f06p-2, -0x1.5d28da2c4612dp-56},
    {0x1.58f9a75ab1fddp-2, -0x1.efdc0d58cf62p-62},
    {0x1.87de2a6aea963p-2, -0x1.72cedd3d5a61p-57},
    {0x1.b5d1009e15ccp-2, 0x1.5b362cb974183p-57},
    {0x1.e2b5d3806f63bp-2, 0x1.e0d891d3c6841p-58},
    {0x1.073879922ffeep-1, -0x1.a5a014347406cp-55},
    {0x1.1c73b39ae68c8p-1, 0x1.b25dd267f66p-55},
    {0x1.30ff7fce17035p-1, -0x1.efcc626f74a6fp-57},
    {0x1.44cf325091dd6p-1, 0x1.8076a2cfdc6b3p-57},
    {0x1.57d69348cecap-1, -0x1.75720992bfbb2p-55},
    {0x1.6a09e667f3bcdp-1, -0x1.bdd3413b26456p-55},
    {0x1.7b5df226aafafp-1, -0x1.0f537acdf0ad7p-56},
    {0x1.8bc806b151741p-1, -0x1.2c5e12ed1336dp-55},
    {0x1.9b3e047f38741p-1, -0x1.30ee286712474p-55},
    {0x1.a9b66290ea1a3p-1, 0x1.9f630e8b6dac8p-60},
    {0x1.b728345196e3ep-1, -0x1.bc69f324e6d61p-55},
    {0x1.c38b2f180bdb1p-1, -0x1.6e0b1757c8d07p-56},
    {0x1.ced7af43cc773p-1, -0x1.e7b6bb5ab58aep-58},
    {0x1.d906bcf328d46p-1, 0x1.457e610231ac2p-56},
    {0x1.e212104f686e5p-1, -0x1.014c76c126527p-55},
    {0x1.e9f4156c62ddap-1, 0x1.760b1e2e3f81ep-55},
    {0x1.f0a7efb9230d7p-1, 0x1.52c7adc6b4989p-56},
    {0x1.f6297cff75cbp-1, 0x1.562172a361fd3p-56},
    {0x1.fa7557f08a517p-1, -0x1.7a0a8ca13571fp-55},
    {0x1.fd88da3d12526p-1, -0x1.87df6378811c7p-55},
    {0x1.ff621e3796d7ep-1, -0x1.c57bc2e24aa15p-57},
    {0x1p0, 0},
};

/* atan(i / 32) */
static const wide arctangents[SLOPES + 1] = {
    {0, 0},
    {0x1.ffd55bba97625p-6, -0x1.5ec431444912cp-60},
    {0x1.ff55bb72cfdeap-5, -0x1.c934d86d23f1dp-60},
    {0x1.7ee182602f10fp-4, -0x1.cfb654c0c3d98p-58},
    {0x1.fd5ba9aac2f6ep-4, -0x1.cd37686760c17p-59},
    {0x1.3d6eee8c6626cp-3, 0x1.61a3b0ce9281bp-57},
    {0x1.7b97b4bce5b02p-3, 0x1.347b0b4f881cap-58},
    {0x1.b90d7529260a2p-3, 0x1.17b10d2e0e5abp-61},
    {0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57},
    {0x1.18bf5a30bf178p-2, 0x1.30ca4748b1bf9p-57},
    {0x1.362773707ebccp-2, -0x1.963a544b672d8p-57},
    {0x1.530ad9951cd4ap-2, -0x1.2566480884082p-57},
    {0x1.6f61941e4def1p-2, -0x1.c63aae6f6e918p-56},
    {0x1.8b24d394a1b25p-2, 0x1.b6d0ba3748fa8p-56},
    {0x1.a64eec3cc23fdp-2, -0x1.24dec1b50b7ffp-56},
    {0x1.c0db4c94ec9fp-2, -0x1.cc1ce70934c34p-56},
    {0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56},
    {0x1.f40dd0b541418p-2, -0x1.a3992dc382a23p-57},
    {0x1.0657e94db30dp-1, -0x1.d5b495f6349e6p-56},
    {0x1.1255d9bfbd2a9p-1, -0x1.2bdaee1c0ee35p-58},
    {0x1.1e00babdefeb4p-1, -0x1.928df287a668fp-58},
    {0x1.2958e59308e31p-1, -0x1.09e73b0c6c087p-56},
    {0x1.345f01cce37bbp-1, 0x1.1021137c71102p-55},
    {0x1.3f13fb89e96f4p-1, 0x1.ecf8b492644fp-56},
    {0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56},
    {0x1.538f57b89061fp-1, -0x1.1bb74abda520cp-55},
    {0x1.5d58987169b18p-1, 0x1.0028e4bc5e7cap-57},
    {0x1.66d663923e087p-1, -0x1.6ea6febe8bbbap-56},
    {0x1.700a7c5784634p-1, -0x1.8c34d25aadef6p-56},
    {0x1.78f6bbd5d315ep-1, 0x1.406a08980374p-55},
    {0x1.819d0b7158a4dp-1, -0x1.bf76229d3b917p-56},
    {0x1.89ff5ff57f1f8p-1, -0x1.55b9a5e177a1bp-55},
    {0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55},
};

/* The bits of 1 / (2 pi), from 64 places before the point. */
static const uint64_t turns_per_radian[] = {
    0,
    0x28BE60DB9391054A,
    0x7F09D5F47D4D3770,
    0x36D8A5664F10E410,
    0x7F9458EAF7AEF158,
    0x6DC91B8E909374B8,
    0x01924BBA82746487,
    0x3F877AC72C4A69CF,
    0xBA208D7D4BAED121,
    0x3A671C09AD17DF90,
    0x4E64758E60D4CE7D,
    0x272117E2EF7E4A0E,
    0xC7FE25FFF7816603,
    0xFBCBC462D6829B47,
    0xDB4D9FB3C9F2C26D,
    0xD3D18FD9A797FA8B,
    0x5D49EEB1FAF97C5E,
    0xCF41CE7DE294A4BA,
    0x9AFED7EC47E35742,
    0x1580CC11BF1EDAEA,
};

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
    const double step[] = {0x1.921fb54p-5, 0x1.10b4612p-35, -0x1.676733ap-65,
                           -0x1.d1fc8f8cbb5bfp-94};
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
