/* Integers from text, and integer arithmetic. */
#include "stdlib/integer.h"

#include <inttypes.h>
#include <stdlib.h>

/* Skips white space and a sign, and leaves the byte after them in `next`. */
INLINE const char *skip_sign(const char *text, int *next, bool *negative) {
    int c;
    while (is_space(c = *text))
        text++;
    *negative = c == '-';
    *next = is_sign(c) ? *++text : c;
    return text;
}

INLINE uint64_t parse(const char *text, char **end, unsigned base, bool is_signed) {
    if (RARELY(base == 1 || base > 36)) {
        errno = EINVAL;
        return 0;
    }
    struct integer integer = {0};
    int c;
    const char *digits = skip_sign(text, &c, &integer.negative);
    if ((!base || base == 16) && c == '0' && (digits[1] | 32) == 'x' &&
        digit_value(digits[2]) < 16) {
        c = *(digits += 2);
        base = 16;
    } else if (!base) {
        base = c == '0' ? 8 : 10;
    }
    unsigned length = 0;
    for (unsigned digit; (digit = base <= 10 ? c - '0' : digit_value(c)) < base;
         c = digits[++length])
        append_digit(&integer, base, digit);
    if (end)
        *end = (char *)(length ? digits + length : text);
    return clamped(integer, is_signed);
}

static uint64_t parse_decimal(const char *text, char **end, bool is_signed) {
    return parse(text, end, 10, is_signed);
}

static uint64_t parse_any(const char *text, char **end, int base, bool is_signed) {
    return parse(text, end, base, is_signed);
}

FOLDED long strtol(const char *text, char **end, int base) {
    return base == 10 ? parse_decimal(text, end, true) : parse_any(text, end, base, true);
}

FOLDED unsigned long strtoul(const char *text, char **end, int base) {
    return base == 10 ? parse_decimal(text, end, false) : parse_any(text, end, base, false);
}

FOLDED long long strtoll(const char *text, char **end, int base) {
    return strtol(text, end, base);
}

FOLDED unsigned long long strtoull(const char *text, char **end, int base) {
    return strtoul(text, end, base);
}

FOLDED intmax_t strtoimax(const char *text, char **end, int base) {
    return strtol(text, end, base);
}

FOLDED uintmax_t strtoumax(const char *text, char **end, int base) {
    return strtoul(text, end, base);
}

long atol(const char *text) {
    return parse_decimal(text, NULL, true);
}

long long atoll(const char *text) {
    return atol(text);
}

OUT_OF_LINE static int atoi_of_many_digits(const char *text) {
    return atol(text);
}

/* glibc truncates a long, which wrapping arithmetic matches until the long itself overflows. */
int atoi(const char *text) {
    enum { SAFE_DIGITS = 18 };
    bool negative;
    int c;
    const char *digits = skip_sign(text, &c, &negative);
    unsigned value = 0, length = 0;
    for (; is_digit(c); c = digits[++length])
        value = value * 10 + (c - '0');
    if (RARELY(length > SAFE_DIGITS))
        return atoi_of_many_digits(text);
    return negative ? -value : value;
}

int abs(int value) {
    return value < 0 ? -value : value;
}

long labs(long value) {
    return value < 0 ? -value : value;
}

long long llabs(long long value) {
    return labs(value);
}

intmax_t imaxabs(intmax_t value) {
    return labs(value);
}

INLINE void require_divisible(long dividend, long divisor, long least) {
    if (RARELY(!divisor || (divisor == -1 && dividend == least)))
        __device_crash();
}

div_t div(int dividend, int divisor) {
    require_divisible(dividend, divisor, INT_MIN);
    return (div_t){dividend / divisor, dividend % divisor};
}

ldiv_t ldiv(long dividend, long divisor) {
    require_divisible(dividend, divisor, LONG_MIN);
    return (ldiv_t){dividend / divisor, dividend % divisor};
}

lldiv_t lldiv(long long dividend, long long divisor) {
    ldiv_t result = ldiv(dividend, divisor);
    return (lldiv_t){result.quot, result.rem};
}

imaxdiv_t imaxdiv(intmax_t dividend, intmax_t divisor) {
    ldiv_t result = ldiv(dividend, divisor);
    return (imaxdiv_t){result.quot, result.rem};
}
