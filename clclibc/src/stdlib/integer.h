/* Integers as strtol and scanf read them. */
#ifndef CLCLIBC_INTEGER_H
#define CLCLIBC_INTEGER_H

#include "common.h"

struct integer {
    uint64_t magnitude;
    bool negative, overflowed;
};

INLINE void append_digit(struct integer *integer, unsigned base, unsigned digit) {
    uint64_t low = (uint64_t)(uint32_t)integer->magnitude * base + digit;
    uint64_t high = (integer->magnitude >> 32) * base + (low >> 32);
    integer->overflowed |= high >> 32;
    integer->magnitude = high << 32 | (uint32_t)low;
}

/* The value, or the nearest limit of long or unsigned long. */
INLINE uint64_t clamped(struct integer integer, bool is_signed) {
    uint64_t limit = is_signed ? (uint64_t)LONG_MAX + integer.negative : ULONG_MAX;
    if (RARELY(integer.overflowed | (integer.magnitude > limit))) {
        errno = ERANGE;
        return limit;
    }
    return integer.negative ? -integer.magnitude : integer.magnitude;
}

#endif
