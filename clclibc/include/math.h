#ifndef _MATH_H
#define _MATH_H 1

#include <features.h>

#define HUGE_VAL __builtin_huge_val()

/* The long double forms are declared only: a program that calls one runs natively. */
#define __CLC_UNARY(name)                                                                          \
    double name(double);                                                                           \
    float name##f(float);                                                                          \
    long double name##l(long double)
#define __CLC_BINARY(name)                                                                         \
    double name(double, double);                                                                   \
    float name##f(float, float);                                                                   \
    long double name##l(long double, long double)
#define __CLC_WITH(name, type)                                                                     \
    double name(double, type);                                                                     \
    float name##f(float, type);                                                                    \
    long double name##l(long double, type)
#define __CLC_TO(name, type)                                                                       \
    type name(double);                                                                             \
    type name##f(float);                                                                           \
    type name##l(long double)

__CLC_UNARY(acos);
__CLC_UNARY(asin);
__CLC_UNARY(atan);
__CLC_UNARY(cos);
__CLC_UNARY(sin);
__CLC_UNARY(tan);
__CLC_UNARY(cosh);
__CLC_UNARY(sinh);
__CLC_UNARY(tanh);
__CLC_UNARY(exp);
__CLC_UNARY(log);
__CLC_UNARY(log10);
__CLC_UNARY(sqrt);
__CLC_UNARY(ceil);
__CLC_UNARY(fabs);
__CLC_UNARY(floor);
__CLC_BINARY(atan2);
__CLC_BINARY(pow);
__CLC_BINARY(fmod);
__CLC_WITH(frexp, int *);
__CLC_WITH(ldexp, int);
double modf(double, double *);

#ifdef __CLC_C99
typedef float float_t;
typedef double double_t;

#define HUGE_VALF __builtin_huge_valf()
#define HUGE_VALL __builtin_huge_vall()
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
#define FP_ILOGB0 (-2147483647 - 1)
#define FP_ILOGBNAN (-2147483647 - 1)
#define MATH_ERRNO 1
#define MATH_ERREXCEPT 2
#define math_errhandling (MATH_ERRNO | MATH_ERREXCEPT)

#define fpclassify(x) __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, x)
#define isfinite(x) __builtin_isfinite(x)
#define isinf(x) __builtin_isinf_sign(x)
#define isnan(x) __builtin_isnan(x)
#define isnormal(x) __builtin_isnormal(x)
#define signbit(x) __builtin_signbit(x)
#define isgreater(x, y) __builtin_isgreater(x, y)
#define isgreaterequal(x, y) __builtin_isgreaterequal(x, y)
#define isless(x, y) __builtin_isless(x, y)
#define islessequal(x, y) __builtin_islessequal(x, y)
#define islessgreater(x, y) __builtin_islessgreater(x, y)
#define isunordered(x, y) __builtin_isunordered(x, y)

__CLC_UNARY(acosh);
__CLC_UNARY(asinh);
__CLC_UNARY(atanh);
__CLC_UNARY(exp2);
__CLC_UNARY(expm1);
__CLC_UNARY(log1p);
__CLC_UNARY(log2);
__CLC_UNARY(logb);
__CLC_UNARY(cbrt);
__CLC_UNARY(erf);
__CLC_UNARY(erfc);
__CLC_UNARY(lgamma);
__CLC_UNARY(tgamma);
__CLC_UNARY(nearbyint);
__CLC_UNARY(rint);
__CLC_UNARY(round);
__CLC_UNARY(trunc);
__CLC_BINARY(hypot);
__CLC_BINARY(remainder);
__CLC_BINARY(copysign);
__CLC_BINARY(nextafter);
__CLC_BINARY(fdim);
__CLC_BINARY(fmax);
__CLC_BINARY(fmin);
__CLC_WITH(scalbn, int);
__CLC_WITH(scalbln, long);
__CLC_WITH(nexttoward, long double);
__CLC_TO(ilogb, int);
__CLC_TO(lrint, long);
__CLC_TO(lround, long);
__CLC_TO(llrint, long long);
__CLC_TO(llround, long long);
float modff(float, float *);
long double modfl(long double, long double *);
double remquo(double, double, int *);
float remquof(float, float, int *);
long double remquol(long double, long double, int *);
double fma(double, double, double);
float fmaf(float, float, float);
long double fmal(long double, long double, long double);
double nan(const char *);
float nanf(const char *);
#endif

#ifdef __CLC_XOPEN
#define M_E 2.7182818284590452354
#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440

extern int signgam;
double j0(double);
double j1(double);
double jn(int, double);
double y0(double);
double y1(double);
double yn(int, double);
#endif

#ifdef __CLC_MISC
int finite(double);
int(isinf)(double);
int(isnan)(double);
#endif

#ifdef __CLC_GNU
__CLC_UNARY(exp10);
void sincos(double, double *, double *);
void sincosf(float, float *, float *);
#endif

#endif
