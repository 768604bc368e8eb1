/* What the conversions of printf share. */
#ifndef CLCLIBC_PRINT_H
#define CLCLIBC_PRINT_H

#include "stdio/stream.h"

/* Prints at least `width` bytes. A fill of '0' comes after the sign, and ' ' before it. */
int __clc_print_decimal32(FILE *, uint32_t magnitude, bool negative, int fill, int width);
int __clc_print_decimal64(FILE *, uint64_t magnitude, bool negative, int fill, int width);
int __clc_print_power_of_two(FILE *, uint64_t value, int conversion, int fill, int width);
/* Prints nothing for a negative count. */
int __clc_print_fill(FILE *, int byte, int count);

/* The padding and prefix before a body of `length` bytes. The prefix is up to three bytes, the
   first in the lowest bits. */
int __clc_field_open(FILE *, uint32_t prefix, int length, int flags, int width);

/* A field of up to seven bytes, the first in the lowest bits. It is never filled with zeros. */
int __clc_print_word(FILE *, uint64_t word, int flags, int width);

#define WORD(a, b, c) ((a) | (b) << 8 | (uint64_t)(c) << 16)

/* The padding after the `count` bytes of a field so far. Returns the field's size. */
INLINE int field_close(FILE *stream, int count, int width) {
    return count + __clc_print_fill(stream, ' ', (width < 0 ? -width : width) - count);
}

INLINE int print_decimal(FILE *stream, uint64_t magnitude, bool negative, int fill, int width) {
    return magnitude >> 32 ? __clc_print_decimal64(stream, magnitude, negative, fill, width)
                           : __clc_print_decimal32(stream, magnitude, negative, fill, width);
}

INLINE int decimal_length(uint64_t value) {
    int length = 1;
    while (value /= 10)
        length++;
    return length;
}

INLINE uint32_t sign_prefix(bool negative, int flags) {
    return negative ? '-' : flags & FORMAT_PLUS ? '+' : flags & FORMAT_SPACE ? ' ' : 0;
}

/* The sign, if any, and then "0" and a letter such as x. */
INLINE uint32_t radix_prefix(uint32_t sign, int letter) {
    uint32_t radix = '0' | letter << 8;
    return sign ? sign | radix << 8 : radix;
}

/* Right-aligned, with no flag but perhaps 0. */
INLINE bool is_plain(int flags, int width) {
    return !(flags & ~FORMAT_ZERO) && width >= 0;
}

INLINE int fill_of(int flags) {
    return flags & FORMAT_ZERO ? '0' : ' ';
}

#endif
