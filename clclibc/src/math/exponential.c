/* Exponentials, logarithms, powers and the hyperbolic functions. */
#include "math/wide.h"
#include "rounding.h"

#define LN10 ((wide){0x1.26bb1bbb55516p1, -0x1.f48ad494ea3e9p-53})
#define LOG2_E ((wide){0x1.71547652b82fep0, 0x1.777d0ffda0d24p-56})
#define LOG10_E ((wide){0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57})
#define THIRD ((wide){0x1.5555555555555p-2, 0x1.5555555555555p-56})

/* e to this power is far out of range. */
#define EXP_LIMIT 1400.0
/* Below this, x squared vanishes beside 1. */
#define TINY 0x1p-28

enum { STEPS = 64, FIRST_LOG = 45 };

/* 2^(i / 64) */
static const wide powers[STEPS] = {
    {0x1p0, 0},
    {0x1.02c9a3e778061p0, -0x1.19083535b085dp-56},
    {0x1.059b0d3158574p0, 0x1.d73e2a475b465p-55},
    {0x1.0874518759bc8p0, 0x1.186be4bb284ffp-57},
    {0x1.0b5586cf9890fp0, 0x1.8a62e4adc610bp-54},
    {0x1.0e3ec32d3d1a2p0, 0x1.03a1727c57b53p-59},
    {0x1.11301d0125b51p0, -0x1.6c51039449b3ap-54},
    {0x1.1429aaea92dep0, -0x1.32fbf9af1369ep-54},
    {0x1.172b83c7d517bp0, -0x1.19041b9d78a76p-55},
    {0x1.1a35beb6fcb75p0, 0x1.e5b4c7b4968e4p-55},
    {0x1.1d4873168b9aap0, 0x1.e016e00a2643cp-54},
    {0x1.2063b88628cd6p0, 0x1.dc775814a8495p-55},
    {0x1.2387a6e756238p0, 0x1.9b07eb6c70573p-54},
    {0x1.26b4565e27cddp0, 0x1.2bd339940e9d9p-55},
    {0x1.29e9df51fdee1p0, 0x1.612e8afad1255p-55},
    {0x1.2d285a6e4030bp0, 0x1.0024754db41d5p-54},
    {0x1.306fe0a31b715p0, 0x1.6f46ad23182e4p-55},
    {0x1.33c08b26416ffp0, 0x1.32721843659a6p-54},
    {0x1.371a7373aa9cbp0, -0x1.63aeabf42eae2p-54},
    {0x1.3a7db34e59ff7p0, -0x1.5e436d661f5e3p-56},
    {0x1.3dea64c123422p0, 0x1.ada0911f09ebcp-55},
    {0x1.4160a21f72e2ap0, -0x1.ef3691c309278p-58},
    {0x1.44e086061892dp0, 0x1.89b7a04ef80dp-59},
    {0x1.486a2b5c13cdp0, 0x1.3c1a3b69062fp-56},
    {0x1.4bfdad5362a27p0, 0x1.d4397afec42e2p-56},
    {0x1.4f9b2769d2ca7p0, -0x1.4b309d25957e3p-54},
    {0x1.5342b569d4f82p0, -0x1.07abe1db13cadp-55},
    {0x1.56f4736b527dap0, 0x1.9bb2c011d93adp-54},
    {0x1.5ab07dd485429p0, 0x1.6324c054647adp-54},
    {0x1.5e76f15ad2148p0, 0x1.ba6f93080e65ep-54},
    {0x1.6247eb03a5585p0, -0x1.383c17e40b497p-54},
    {0x1.6623882552225p0, -0x1.bb60987591c34p-54},
    {0x1.6a09e667f3bcdp0, -0x1.bdd3413b26456p-54},
    {0x1.6dfb23c651a2fp0, -0x1.bbe3a683c88abp-57},
    {0x1.71f75e8ec5f74p0, -0x1.16e4786887a99p-55},
    {0x1.75feb564267c9p0, -0x1.0245957316dd3p-54},
    {0x1.7a11473eb0187p0, -0x1.41577ee04992fp-55},
    {0x1.7e2f336cf4e62p0, 0x1.05d02ba15797ep-56},
    {0x1.82589994cce13p0, -0x1.d4c1dd41532d8p-54},
    {0x1.868d99b4492edp0, -0x1.fc6f89bd4f6bap-54},
    {0x1.8ace5422aa0dbp0, 0x1.6e9f156864b27p-54},
    {0x1.8f1ae99157736p0, 0x1.5cc13a2e3976cp-55},
    {0x1.93737b0cdc5e5p0, -0x1.75fc781b57ebcp-57},
    {0x1.97d829fde4e5p0, -0x1.d185b7c1b85d1p-54},
    {0x1.9c49182a3f09p0, 0x1.c7c46b071f2bep-56},
    {0x1.a0c667b5de565p0, -0x1.359495d1cd533p-54},
    {0x1.a5503b23e255dp0, -0x1.d2f6edb8d41e1p-54},
    {0x1.a9e6b5579fdbfp0, 0x1.0fac90ef7fd31p-54},
    {0x1.ae89f995ad3adp0, 0x1.7a1cd345dcc81p-54},
    {0x1.b33a2b84f15fbp0, -0x1.2805e3084d708p-57},
    {0x1.b7f76f2fb5e47p0, -0x1.5584f7e54ac3bp-56},
    {0x1.bcc1e904bc1d2p0, 0x1.23dd07a2d9e84p-55},
    {0x1.c199bdd85529cp0, 0x1.11065895048ddp-55},
    {0x1.c67f12e57d14bp0, 0x1.2884dff483cadp-54},
    {0x1.cb720dcef9069p0, 0x1.503cbd1e949dbp-56},
    {0x1.d072d4a07897cp0, -0x1.cbc3743797a9cp-54},
    {0x1.d5818dcfba487p0, 0x1.2ed02d75b3707p-55},
    {0x1.da9e603db3285p0, 0x1.c2300696db532p-54},
    {0x1.dfc97337b9b5fp0, -0x1.1a5cd4f184b5cp-54},
    {0x1.e502ee78b3ff6p0, 0x1.39e8980a9cc8fp-55},
    {0x1.ea4afa2a490dap0, -0x1.e9c23179c2893p-54},
    {0x1.efa1bee615a27p0, 0x1.dc7f486a4b6bp-54},
    {0x1.f50765b6e454p0, 0x1.9d3e12dd8a18bp-54},
    {0x1.fa7c1819e90d8p0, 0x1.74853f3a5931ep-55},
};

/* log(i / 64), for i from 45 to 91 */
static const wide logarithms[] = {
    {-0x1.68ac83e9c6a14p-2, -0x1.a64eadd740178p-58},
    {-0x1.522ae0738a3d8p-2, 0x1.8f7e9b38a6979p-57},
    {-0x1.3c25277333184p-2, 0x1.2ad27e50a8ec6p-56},
    {-0x1.269621134db92p-2, -0x1.e0efadd9db02bp-56},
    {-0x1.1178e8227e47cp-2, 0x1.0e63a5f01c691p-57},
    {-0x1.f991c6cb3b379p-3, -0x1.f665066f980a2p-57},
    {-0x1.d1037f2655e7bp-3, -0x1.60629242471a2p-57},
    {-0x1.a93ed3c8ad9e3p-3, -0x1.bcafa9de97203p-57},
    {-0x1.823c16551a3c2p-3, 0x1.1232ce70be781p-57},
    {-0x1.5bf406b543db2p-3, 0x1.1f5b44c0df7e7p-61},
    {-0x1.365fcb0159016p-3, -0x1.7d411a5b944adp-58},
    {-0x1.1178e8227e47cp-3, 0x1.0e63a5f01c691p-58},
    {-0x1.da727638446a2p-4, -0x1.401fa71733019p-58},
    {-0x1.9335e5d594989p-4, 0x1.478a85704ccb7p-58},
    {-0x1.4d3115d207eacp-4, -0x1.769f42c7842ccp-58},
    {-0x1.08598b59e3a07p-4, 0x1.dd7009902bf32p-58},
    {-0x1.894aa149fb343p-5, -0x1.a8be97660a23dp-60},
    {-0x1.0415d89e74444p-5, -0x1.c05cf1d753622p-59},
    {-0x1.0205658935847p-6, -0x1.27c8e8416e71fp-60},
    {0, 0},
    {0x1.fc0a8b0fc03e4p-7, -0x1.83092c59642a1p-62},
    {0x1.f829b0e7833p-6, 0x1.33e3f04f1ef23p-60},
    {0x1.77458f632dcfcp-5, 0x1.18d3ca87b9296p-59},
    {0x1.f0a30c01162a6p-5, 0x1.85f325c5bbacdp-59},
    {0x1.341d7961bd1d1p-4, -0x1.b599f227becbbp-58},
    {0x1.6f0d28ae56b4cp-4, -0x1.906d99184b992p-58},
    {0x1.a926d3a4ad563p-4, 0x1.942f48aa70ea9p-58},
    {0x1.e27076e2af2e6p-4, -0x1.61578001e0162p-60},
    {0x1.0d77e7cd08e59p-3, 0x1.9a5dc5e9030acp-57},
    {0x1.29552f81ff523p-3, 0x1.301771c407dbfp-57},
    {0x1.44d2b6ccb7d1ep-3, 0x1.9f4f6543e1f88p-57},
    {0x1.5ff3070a793d4p-3, -0x1.bc60efafc6f6ep-58},
    {0x1.7ab890210d909p-3, 0x1.be36b2d6a0608p-59},
    {0x1.9525a9cf456b4p-3, 0x1.d904c1d4e2e26p-57},
    {0x1.af3c94e80bff3p-3, -0x1.398cff3641985p-58},
    {0x1.c8ff7c79a9a22p-3, -0x1.4f689f8434012p-57},
    {0x1.e27076e2af2e6p-3, -0x1.61578001e0162p-59},
    {0x1.fb9186d5e3e2bp-3, -0x1.caaae64f21acbp-57},
    {0x1.0a324e27390e3p-2, 0x1.7dcfde8061c03p-56},
    {0x1.1675cababa60ep-2, 0x1.ce63eab883717p-61},
    {0x1.22941fbcf7966p-2, -0x1.76f5eb09628afp-56},
    {0x1.2e8e2bae11d31p-2, -0x1.8f4cdb95ebdf9p-56},
    {0x1.3a64c556945eap-2, -0x1.c68651945f97cp-57},
    {0x1.4618bc21c5ec2p-2, 0x1.f42decdeccf1dp-56},
    {0x1.51aad872df82dp-2, 0x1.3927ac19f55e3p-59},
    {0x1.5d1bdbf5809cap-2, 0x1.4236383dc7fe1p-56},
    {0x1.686c81e9b14afp-2, -0x1.ddea0f7f58e3dp-57},
};

FOLDED struct scaled __clc_exp(wide x) {
    /* log(2) / 64. The first piece is short, so that its multiples are exact. */
    const wide step = {0x1.62e42fef8p-7, 0x1.1cf79abc9e3b4p-42};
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

FOLDED wide __clc_log(wide x) {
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

FOLDED double __clc_unscale(struct scaled scaled) {
    if (RARELY(__builtin_abs(scaled.exponent) > 800))
        return unscale_near_limits(scaled.value.high, scaled.value.low, scaled.exponent);
    return scaled.value.high * power_of_two(scaled.exponent);
}

INLINE double clamp(double x) {
    return x > EXP_LIMIT ? EXP_LIMIT : x < -EXP_LIMIT ? -EXP_LIMIT : x;
}

/* A structure would be passed in memory, so the halves go one by one. */
OUT_OF_LINE static double exp_of_sum(double high, double low) {
    return __clc_unscale(__clc_exp((wide){clamp(high), absolute(high) < EXP_LIMIT ? low : 0}));
}

INLINE double exp_of_wide(wide x) {
    return exp_of_sum(x.high, x.low);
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
