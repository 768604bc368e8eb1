/* printf's conversions of text and integers. */
#include "stdio/print.h"

#include <string.h>

enum { BILLION = 1000000000 };

FOLDED int __clc_print_byte(FILE *stream, int byte) {
    put_byte(stream, byte);
    return 1;
}

static void print_bytes(FILE *stream, const char *text, int length) {
    /* Unrolled, a program's texts would make most of its kernel. */
#pragma clang loop unroll(disable)
    for (int index = 0; index < length; index++)
        put_byte(stream, text[index]);
}

FOLDED int __clc_print_text(FILE *stream, const char *text, int length) {
    if (!is_dropped(stream))
        print_bytes(stream, text, length);
    return length;
}

int __clc_print_fill(FILE *stream, int byte, int count) {
    int done = 0;
    for (; done < count; done++)
        put_byte(stream, byte);
    return done;
}

int __clc_field_open(FILE *stream, uint32_t prefix, int length, int flags, int width) {
    int prefix_length = (prefix > 0) + (prefix > 0xFF) + (prefix > 0xFFFF);
    int padding = flags & FORMAT_LEFT || width < 0 ? 0 : width - prefix_length - length;
    int spaces = __clc_print_fill(stream, ' ', flags & FORMAT_ZERO ? 0 : padding);
    for (; prefix; prefix >>= 8)
        put_byte(stream, prefix);
    return spaces + prefix_length + __clc_print_fill(stream, '0', padding - spaces);
}

OUT_OF_LINE int __clc_print_word(FILE *stream, uint64_t word, int flags, int width) {
    int length = word ? (71 - __builtin_clzl(word)) / 8 : 0;
    int count = width ? __clc_field_open(stream, 0, length, flags & FORMAT_LEFT, width) : 0;
    for (; word; word >>= 8)
        put_byte(stream, word);
    return field_close(stream, count + length, width);
}

/* The digits wait in the nibbles of a register, and one loop prints the whole field. */
int __clc_print_decimal32(FILE *stream, uint32_t magnitude, bool negative, int fill, int width) {
    uint64_t digits = 0;
    int length = 0;
    do {
        digits = digits << 4 | magnitude % 10;
        length++;
    } while (magnitude /= 10);
    int count = length + negative > width ? length + negative : width;
    int sign_at = !negative ? 0 : fill == '0' ? count : length + 1;
    int left = count;
    do {
        bool in_digits = left <= length;
        put_byte(stream, in_digits ? '0' + (digits & 15) : left == sign_at ? '-' : fill);
        digits = in_digits ? digits >> 4 : digits;
    } while (--left);
    return count;
}

int __clc_print_decimal64(FILE *stream, uint64_t magnitude, bool negative, int fill, int width) {
    uint64_t upper = magnitude / BILLION;
    uint32_t top = upper / BILLION, middle = upper % BILLION, low = magnitude % BILLION;
    int count = 0;
    for (int later = top ? 2 : upper ? 1 : 0; later >= 0; later--) {
        uint32_t part = later == 2 ? top : later ? middle : low;
        count += __clc_print_decimal32(stream, part, negative && !count, count ? '0' : fill,
                                       count ? 9 : width - 9 * later);
    }
    return count;
}

INLINE int bits_per_digit(int conversion) {
    return conversion == 'o' ? 3 : (conversion | 32) == 'b' ? 1 : 4;
}

INLINE int power_of_two_length(uint64_t value, int conversion) {
    unsigned top = 63 - __builtin_clzl(value | 1);
    return 1 + (conversion == 'o' ? top / 3 : (conversion | 32) == 'b' ? top : top / 4);
}

int __clc_print_power_of_two(FILE *stream, uint64_t value, int conversion, int fill, int width) {
    int length = power_of_two_length(value, conversion);
    int count = length > width ? length : width;
    int letters = (conversion == 'X' ? 'A' : 'a') - 10, bits = bits_per_digit(conversion);
    for (int place = count - 1; place >= 0; place--) {
        int digit = value >> (place * bits & 63) & ((1 << bits) - 1);
        put_byte(stream, place >= length ? fill : digit + (digit < 10 ? '0' : letters));
    }
    return count;
}

INLINE bool is_decimal(int conversion) {
    return conversion == 'd' || conversion == 'i' || conversion == 'u';
}

INLINE int digit_count(uint64_t magnitude, int conversion) {
    return is_decimal(conversion) ? decimal_length(magnitude)
                                  : power_of_two_length(magnitude, conversion);
}

OUT_OF_LINE static int print_integer(FILE *stream, uint64_t magnitude, uint32_t prefix,
                                     int conversion, int flags, int width, int precision) {
    bool decimal = is_decimal(conversion);
    int length = digit_count(magnitude, conversion);
    if (precision >= 0)
        flags &= ~FORMAT_ZERO;
    if (!precision && !magnitude)
        length = 0;
    if (flags & FORMAT_ALTERNATE && conversion == 'o')
        length += magnitude || !length;
    else if (flags & FORMAT_ALTERNATE && !decimal && magnitude)
        prefix = radix_prefix(prefix, conversion);
    if (length < precision)
        length = precision;
    int count = __clc_field_open(stream, prefix, length, flags, width);
    if (length)
        count += decimal ? __clc_print_decimal64(stream, magnitude, false, '0', length)
                         : __clc_print_power_of_two(stream, magnitude, conversion, '0', length);
    return field_close(stream, count, width);
}

/* Has no effects, so that nothing is left of it where the count is not used. */
INLINE int dropped_size(uint64_t magnitude, bool negative, int conversion, int flags, int width,
                        int precision) {
    if (!is_plain(flags, width) || precision >= 0)
        return unknown_value();
    int length = negative + digit_count(magnitude, conversion);
    return length > width ? length : width;
}

FOLDED int __clc_print_signed(FILE *stream, long value, int conversion, int flags, int width,
                              int precision) {
    bool negative = value < 0;
    uint64_t magnitude = negative ? -value : value;
    if (is_dropped(stream))
        return dropped_size(magnitude, negative, 'd', flags, width, precision);
    if (!is_plain(flags, width) || precision >= 0)
        return print_integer(stream, magnitude, sign_prefix(negative, flags), 'd', flags, width,
                             precision);
    if (value == (int)value)
        return __clc_print_decimal32(stream, magnitude, negative, fill_of(flags), width);
    return __clc_print_decimal64(stream, magnitude, negative, fill_of(flags), width);
}

FOLDED int __clc_print_unsigned(FILE *stream, unsigned long value, int conversion, int flags,
                                int width, int precision) {
    if (is_dropped(stream))
        return dropped_size(value, false, conversion, flags, width, precision);
    if (!is_plain(flags, width) || precision >= 0)
        return print_integer(stream, value, 0, conversion, flags, width, precision);
    if (conversion == 'u')
        return print_decimal(stream, value, false, fill_of(flags), width);
    return __clc_print_power_of_two(stream, value, conversion, fill_of(flags), width);
}

FOLDED int __clc_print_char(FILE *stream, int byte, int conversion, int flags, int width,
                            int precision) {
    int count = width ? __clc_field_open(stream, 0, 1, flags & FORMAT_LEFT, width) : 0;
    put_byte(stream, byte);
    return width ? field_close(stream, count + 1, width) : 1;
}

static int print_until_nul(FILE *stream, const char *text) {
    unsigned count = 0;
    for (int byte; (byte = text[count]); count++)
        put_byte(stream, byte);
    return count;
}

static int print_string_field(FILE *stream, const char *text, int flags, int width, int precision) {
    int length = strnlen(text, (unsigned)precision);
    int count = __clc_field_open(stream, 0, length, flags & FORMAT_LEFT, width);
    print_bytes(stream, text, length);
    return field_close(stream, count + length, width);
}

FOLDED int __clc_print_string(FILE *stream, const char *text, int conversion, int flags, int width,
                              int precision) {
    if (RARELY(!text)) {
        uint64_t word = WORD('(', 'n', 'u') | WORD('l', 'l', ')') << 24;
        return __clc_print_word(stream, (unsigned)precision < 6 ? 0 : word, flags, width);
    }
    /* A wild pointer must fault even though nothing is printed. */
    if (is_dropped(stream) && precision)
        (void)*(const volatile char *)text;
    if (!width && precision < 0)
        return print_until_nul(stream, text);
    return print_string_field(stream, text, flags, width, precision);
}

FOLDED int __clc_print_pointer(FILE *stream, void *pointer, int conversion, int flags, int width,
                               int precision) {
    if (!pointer)
        return __clc_print_word(stream, WORD('(', 'n', 'i') | WORD('l', ')', 0) << 24, flags,
                                width);
    return print_integer(stream, (uintptr_t)pointer, sign_prefix(false, flags), 'x',
                         flags | FORMAT_ALTERNATE, width, precision);
}
