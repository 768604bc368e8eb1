/* math.h on random arguments, with errno. glibc's own results are not always the nearest, so those
   that IEEE 754 does not fix are compared to fewer digits. */
#define _GNU_SOURCE
#include "../random.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>

enum { EXACT = 17, DOUBLE = 9, FLOAT = 3 };

__attribute__((noinline)) static void show(const char *call, int digits, double result) {
    int error = errno;
    /* Subnormal results have too few digits to spare. */
    if (digits != EXACT && result && fabs(result) < (digits == FLOAT ? FLT_MIN : DBL_MIN))
        result = error = 0;
    printf(" %s=%.*g/%d", call, digits, result, error);
    errno = 0;
}

#define SHOW(digits, call) show(#call, digits, call)
#define BOTH(name, ...)                                                                            \
    (show(#name, DOUBLE, name(__VA_ARGS__)), show("f", FLOAT, name##f(__VA_ARGS__)))
#define BOTH_EXACT(name, ...)                                                                      \
    (show(#name, EXACT, name(__VA_ARGS__)), show("f", EXACT, name##f(__VA_ARGS__)))

#if defined ELEMENTARY
/* `x` is volatile so that gcc keeps each call, and its errno, apart. */
static void show_all(volatile double x, double y) {
    BOTH(exp, x);
    BOTH(exp2, x);
    BOTH(exp10, x);
    BOTH(expm1, x);
    BOTH(log, x);
    BOTH(log2, x);
    BOTH(log10, x);
    BOTH(log1p, x);
    BOTH(pow, x, y);
    BOTH(cbrt, x);
    BOTH(hypot, x, y);
    BOTH(sin, x);
    BOTH(cos, x);
    BOTH(tan, x);
    BOTH(asin, x);
    BOTH(acos, x);
    BOTH(atan, x);
    BOTH(atan2, x, y);
    BOTH(sinh, x);
    BOTH(cosh, x);
    BOTH(tanh, x);
    BOTH(asinh, x);
    BOTH(acosh, x);
    BOTH(atanh, x);
    BOTH(erf, x);
    BOTH(erfc, x);
    BOTH(tgamma, x);
    BOTH(lgamma, x);
    SHOW(EXACT, signgam);
    SHOW(EXACT, pow(rint(fmin(fabs(x), 99)), 7));
}
#else
static void show_all(double x, double y) {
    int exponent = (int)below(2400) - 1200, found = 0;
    double whole, z = below(2) ? random_double() : -x * y;
    float whole_float;
    BOTH_EXACT(sqrt, x);
    BOTH_EXACT(fabs, x);
    BOTH_EXACT(floor, x);
    BOTH_EXACT(ceil, x);
    BOTH_EXACT(trunc, x);
    BOTH_EXACT(round, x);
    BOTH_EXACT(rint, x);
    BOTH_EXACT(nearbyint, x);
    BOTH_EXACT(lround, x);
    BOTH_EXACT(llround, x);
    BOTH_EXACT(lrint, x);
    BOTH_EXACT(llrint, x);
    BOTH_EXACT(logb, x);
    BOTH_EXACT(ilogb, x);
    BOTH_EXACT(fmod, x, y);
    BOTH_EXACT(remainder, x, y);
    BOTH_EXACT(copysign, x, y);
    BOTH_EXACT(nextafter, x, y);
    BOTH_EXACT(fdim, x, y);
    BOTH_EXACT(ldexp, x, exponent);
    BOTH_EXACT(scalbn, x, exponent / 8);
    BOTH_EXACT(scalbln, x, exponent);
    BOTH_EXACT(frexp, x, &found);
    SHOW(EXACT, found);
    BOTH_EXACT(remquo, x, y, &found);
    SHOW(EXACT, found % 8);
    SHOW(EXACT, modf(x, &whole));
    SHOW(EXACT, modff(x, &whole_float));
    SHOW(EXACT, whole + whole_float);
    /* C leaves open which zero or NaN these give. */
    SHOW(EXACT, fabs(fmax(x, y)));
    SHOW(EXACT, fabs(fmin(x, y)));
    SHOW(EXACT, fabsf(fmaxf(x, y)));
    SHOW(EXACT, fabsf(fminf(x, y)));
    SHOW(EXACT, fabs(fma(x, y, z)));
    SHOW(EXACT, fabsf(fmaf(x, y, z)));
    printf(" %d %d %d %d %d %d", fpclassify(x), isfinite(x), isinf(x), isnan(x), isnormal(x),
           !signbit(x));
}
#endif

int main(int argc, char **argv) {
    seed_with(argv[1]);
    for (int round = 0; round < 12; round++) {
        double x = random_double(), y = random_double();
        if (round % 3 == 0)
            x = ((int)below(8001) - 4000) / 1000.0;
        if (round % 4 == 0)
            y = ((int)below(81) - 40) / 2.0;
        printf("%a %a:", x, y);
        errno = 0;
        show_all(x, y);
        putchar('\n');
    }
    return 0;
}
