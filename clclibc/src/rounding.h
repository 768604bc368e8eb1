/* From an integer and a power of two to the nearest float or double. */
#ifndef CLCLIBC_ROUNDING_H
#define CLCLIBC_ROUNDING_H

#include "common.h"

struct rounded {
    /* Of a float in the lower half, or of a double. */
    uint64_t bits;
    /* Too large, or else both tiny and inexact. */
    bool out_of_range;
};

INLINE uint64_t infinity_bits(bool is_float) {
    return is_float ? 0xFFUL << 23 : 0x7FFUL << 52;
}

INLINE uint64_t sign_bit(bool is_float) {
    return is_float ? 1UL << 31 : SIGN_BIT;
}

/* Rounds mantissa * 2^exponent, a tie to even. `more` says that the true value is a little larger,
   by less than one unit of a mantissa that has bits to spare. */
INLINE struct rounded round_binary(uint64_t mantissa, int exponent, bool more, bool is_float) {
    if (!mantissa)
        return (struct rounded){0, false};
    int precision = is_float ? 24 : 53, least = is_float ? -126 : -1022;
    int zeros = __builtin_clzl(mantissa), leading = exponent + 63 - zeros;
    mantissa = mantissa << zeros | more;
    int lost = leading < least ? least - leading : 0, dropped = 64 - precision + lost;
    if (leading > 1 - least || dropped > 64)
        return (struct rounded){lost ? 0 : infinity_bits(is_float), true};
    uint64_t kept = mantissa >> (dropped - 1) >> 1, rest = mantissa << (64 - dropped);
    kept += (rest | (kept & 1)) > SIGN_BIT;
    uint64_t bits = ((uint64_t)(leading + lost - least) << (precision - 1)) + kept;
    /* x86 judges tininess after rounding to full precision. */
    bool is_tiny = lost > 1 || (lost && ~mantissa >> (63 - precision));
    return (struct rounded){bits, (is_tiny && rest) || bits == infinity_bits(is_float)};
}

#endif
