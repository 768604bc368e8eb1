/* Shorthands for the whole library. */
#ifndef CLCLIBC_COMMON_H
#define CLCLIBC_COMMON_H

#define _GNU_SOURCE 1

#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

#include "device.h"

#define FOLDED __attribute__((always_inline))
#define INLINE static inline FOLDED
#define OUT_OF_LINE __attribute__((noinline))
#define RARELY(condition) __builtin_expect(!!(condition), 0)

/* Sends the case to the native build, unless the compiler finds that the result is never used, as
   when a time is only printed to standard error. The argument keeps two calls from merging. */
__attribute__((pure)) long __clc_unknown(unsigned distinct);

INLINE long unknown_value(void) {
    return __clc_unknown(__device_output_count());
}

/* These two are written with bits, since comparisons would become a switch, where threads diverge.
 */
INLINE bool is_space(int c) {
    enum { FROM_TAB = 0x1F | 1 << (' ' - '\t') };
    unsigned offset = c - '\t';
    return (offset < 32) & FROM_TAB >> offset % 32;
}

INLINE bool is_sign(int c) {
    return !((c - '+') & ~('-' - '+'));
}

INLINE bool is_digit(int c) {
    return (unsigned)c - '0' < 10;
}

INLINE bool is_letter(int c) {
    return (unsigned)(c | 32) - 'a' < 26;
}

/* The value of a digit in any base up to 36, or 36 for anything else. */
INLINE unsigned digit_value(int c) {
    return is_digit(c) ? c - '0' : is_letter(c) ? (c | 32) - 'a' + 10 : 36;
}

/* Converts between a byte and a wide character. Beyond ASCII, glibc's versions disagree. */
INLINE int ascii(int c) {
    if ((unsigned)c > 0x7F)
        __device_needs_native();
    return c;
}

INLINE uint64_t bits_of(double value) {
    return (union {
               double value;
               uint64_t bits;
           }){value}
        .bits;
}

INLINE double from_bits(uint64_t bits) {
    return (union {
               uint64_t bits;
               double value;
           }){bits}
        .value;
}

INLINE uint32_t bits_of_float(float value) {
    return (union {
               float value;
               uint32_t bits;
           }){value}
        .bits;
}

INLINE float float_from_bits(uint32_t bits) {
    return (union {
               uint32_t bits;
               float value;
           }){bits}
        .value;
}

#define SIGN_BIT (1UL << 63)
#define HIDDEN_BIT (1UL << 52)

/* The magnitude of a finite double is mantissa * 2^exponent. */
struct binary {
    uint64_t mantissa;
    int exponent;
};

INLINE struct binary binary_of(double value) {
    int field = bits_of(value) >> 52 & 0x7FF;
    uint64_t fraction = bits_of(value) & (HIDDEN_BIT - 1);
    return (struct binary){field ? fraction | HIDDEN_BIT : fraction, (field ? field : 1) - 1075};
}

/* The upper half of a 128-bit product, in registers. */
INLINE uint64_t multiply_high(uint64_t a, uint64_t b) {
    uint64_t a_low = (uint32_t)a, a_high = a >> 32, b_low = (uint32_t)b, b_high = b >> 32;
    uint64_t first = a_high * b_low + (a_low * b_low >> 32);
    uint64_t second = a_low * b_high + (uint32_t)first;
    return a_high * b_high + (first >> 32) + (second >> 32);
}

#endif
