/* printf's conversions of floating point, all exactly rounded. */
#include "decimal.h"
#include "stdio/print.h"

enum { DEFAULT_PRECISION = 6, WORD_PRECISION = 18, HEX_PRECISION = 13 };

INLINE int in_case_of(int conversion, int letter) {
    return letter & (conversion | ~32);
}

static int print_exponent(FILE *stream, int letter, int exponent, int least_digits) {
    put_byte(stream, letter);
    put_byte(stream, exponent < 0 ? '-' : '+');
    return 2 + __clc_print_decimal32(stream, __builtin_abs(exponent), false, '0', least_digits);
}

static int print_not_finite(FILE *stream, double value, int conversion, int flags, int width) {
    uint32_t sign = sign_prefix(bits_of(value) >> 63, flags);
    uint64_t word = value != value ? WORD('n', 'a', 'n') : WORD('i', 'n', 'f');
    word ^= conversion & 32 ? 0 : WORD(32, 32, 32);
    return __clc_print_word(stream, sign ? sign | word << 8 : word, flags, width);
}

/* Shifts right by 1 to 63 bits, rounding a tie to even. */
INLINE uint64_t shift_rounded(uint64_t value, int bits) {
    return (value + (1UL << (bits - 1)) - 1 + (value >> bits & 1)) >> bits;
}

OUT_OF_LINE static int print_hexadecimal(FILE *stream, double value, int conversion, int flags,
                                         int width, int precision) {
    if (!__builtin_isfinite(value))
        return print_not_finite(stream, value, conversion, flags, width);
    struct binary binary = binary_of(value);
    int exponent = value ? binary.exponent + 52 : 0, x = in_case_of(conversion, 'x');
    if (precision < 0)
        precision = HEX_PRECISION - __builtin_ctzl(binary.mantissa | HIDDEN_BIT) / 4;
    int shown = precision < HEX_PRECISION ? precision : HEX_PRECISION;
    uint64_t digits = shift_rounded(binary.mantissa << 1, 4 * (HEX_PRECISION - shown) + 1);
    bool point = precision || flags & FORMAT_ALTERNATE;
    int length = 1 + point + precision + 2 + decimal_length(__builtin_abs(exponent));
    uint32_t prefix = radix_prefix(sign_prefix(bits_of(value) >> 63, flags), x);
    int count = __clc_field_open(stream, prefix, length, flags, width);
    put_byte(stream, '0' + (digits >> 4 * shown));
    if (point)
        put_byte(stream, '.');
    if (shown)
        __clc_print_power_of_two(stream, digits & ((1UL << 4 * shown) - 1), x, '0', shown);
    __clc_print_fill(stream, '0', precision - shown);
    print_exponent(stream, in_case_of(conversion, 'p'), exponent, 1);
    return field_close(stream, count + length, width);
}

/* %e, %f and %g of any value, from its full decimal expansion. */
OUT_OF_LINE static int print_expanded(FILE *stream, double value, int conversion, int flags,
                                      int width, int precision) {
    if (!__builtin_isfinite(value))
        return print_not_finite(stream, value, conversion, flags, width);
    struct binary binary = binary_of(value);
    int zeros = __builtin_ctzl(binary.mantissa | HIDDEN_BIT), style = conversion | 32;
    struct decimal *number = __clc_decimal(binary.mantissa >> zeros);
    __clc_decimal_scale(number, value ? binary.exponent + zeros : 0);

    if (style == 'g' && precision)
        precision--;
    int unrounded = __clc_decimal_highest(number);
    __clc_decimal_round(number, (style == 'f' ? 0 : unrounded) - precision);
    int highest = __clc_decimal_highest(number);
    bool scientific = style == 'e' || (style == 'g' && (highest < -4 || highest > precision));
    int units = scientific ? highest : 0, last = (style == 'f' ? 0 : highest) - precision;
    if (style == 'g' && !(flags & FORMAT_ALTERNATE)) {
        int lowest = __clc_decimal_lowest(number);
        last = lowest < units ? lowest : units;
    } else if (style == 'g' && scientific && unrounded == precision) {
        /* Where rounding carries %#g over into an exponent, glibc prints no decimals. */
        last = units;
    }

    int first = highest > units ? highest : units;
    bool point = last < units || flags & FORMAT_ALTERNATE;
    int length = first - last + 1 + point + (!scientific ? 0 : __builtin_abs(units) > 99 ? 5 : 4);
    uint32_t sign = sign_prefix(bits_of(value) >> 63, flags);
    int count = __clc_field_open(stream, sign, length, flags, width);
    for (int place = first; place >= last; place--) {
        put_byte(stream, '0' + __clc_decimal_digit(number, place));
        if (place == units && point)
            put_byte(stream, '.');
    }
    if (scientific)
        print_exponent(stream, in_case_of(conversion, 'e'), units, 2);
    return field_close(stream, count + length, width);
}

/* Rounds fraction * scale, for a fraction below one. `odd` is the parity to add for a tie. */
INLINE uint64_t scale_fraction(double fraction, uint64_t scale, bool odd) {
    struct binary binary = binary_of(fraction);
    uint64_t aligned = binary.mantissa << 11;
    uint64_t high = multiply_high(aligned, 2 * scale), low = aligned * 2 * scale;
    int shift = -binary.exponent - 53;
    if (shift > 63)
        return 0;
    uint64_t halves = high >> shift, floor = halves >> 1;
    bool beyond_half = low || halves << shift != high;
    return floor + (halves & (beyond_half | (floor ^ odd)) & 1);
}

/* %f where the whole part and the decimals each fit a word. */
static int print_fixed(FILE *stream, double value, int fill, int width, int precision) {
    double magnitude = __builtin_fabs(value), truncated = __builtin_trunc(magnitude);
    uint64_t whole = (int64_t)truncated, scale = power_of_ten(precision);
    uint64_t decimals = scale_fraction(magnitude - truncated, scale, !precision && whole & 1);
    bool carries = decimals == scale;
    int tail = precision ? precision + 1 : 0;
    int count = print_decimal(stream, whole + carries, bits_of(value) >> 63, fill, width - tail);
    if (precision) {
        put_byte(stream, '.');
        print_decimal(stream, carries ? 0 : decimals, false, '0', precision);
    }
    return count + tail;
}

FOLDED int __clc_print_double(FILE *stream, double value, int conversion, int flags, int width,
                              int precision) {
    if (is_dropped(stream))
        return unknown_value();
    if ((conversion | 32) == 'a')
        return print_hexadecimal(stream, value, conversion, flags, width, precision);
    if (precision < 0)
        precision = DEFAULT_PRECISION;
    if ((conversion | 32) == 'f' && is_plain(flags, width) && precision <= WORD_PRECISION &&
        __builtin_fabs(value) < 0x1p63)
        return print_fixed(stream, value, fill_of(flags), width, precision);
    return print_expanded(stream, value, conversion, flags, width, precision);
}
