/* Floating point from text, exactly rounded: strtod, and scanf's conversions. */
#include "decimal.h"
#include "rounding.h"
#include "stdio/directive.h"
#include "stdio/scan.h"

#include <stdlib.h>

enum { WORD_DIGITS = 19, HEX_WORD_DIGITS = 16, EXPONENT_LIMIT = 1 << 28 };

/* `leading` times the base to the power `exponent`, plus a little if `more`. */
struct numeral {
    uint64_t leading;
    /* Takes over from `leading` when a word cannot hold the digits. */
    struct decimal *exact;
    int digits, exponent;
    bool is_hex, more;
    /* How much of the field is a number. The rest is the start of something longer. */
    unsigned valid;
};

INLINE void append(struct numeral *numeral, unsigned digit, bool after_point) {
    int step = numeral->is_hex ? 4 : 1;
    if (numeral->digits < (numeral->is_hex ? HEX_WORD_DIGITS : WORD_DIGITS)) {
        numeral->leading = numeral->leading * (numeral->is_hex ? 16 : 10) + digit;
    } else if (numeral->is_hex || numeral->digits == DECIMAL_SIGNIFICANT) {
        numeral->more |= digit;
        numeral->exponent += after_point ? 0 : step;
        return;
    } else {
        if (!numeral->exact)
            numeral->exact = __clc_decimal(numeral->leading);
        __clc_decimal_multiply_add(numeral->exact, 10, digit);
    }
    numeral->digits += numeral->leading != 0;
    numeral->exponent -= after_point ? step : 0;
}

INLINE void read_exponent(struct field *field, struct numeral *numeral) {
    bool negative = take_sign(field);
    uint32_t exponent = 0;
    while (is_digit(field->next)) {
        exponent = exponent * 10 + field->next - '0';
        exponent = exponent < EXPONENT_LIMIT ? exponent : EXPONENT_LIMIT;
        advance(field);
        numeral->valid = field->taken;
    }
    numeral->exponent += negative ? -exponent : exponent;
}

INLINE struct numeral read_numeral(struct field *field) {
    struct numeral numeral = {0};
    bool has_digit = false, after_point = false;
    if (field->next == '0') {
        advance(field);
        numeral.valid = field->taken;
        numeral.is_hex = field->taken + 1 != field->width && take_letter(field, 'x');
        has_digit = !numeral.is_hex;
    }
    for (;; advance(field)) {
        unsigned digit = digit_value(field->next);
        if (digit < (numeral.is_hex ? 16 : 10)) {
            append(&numeral, digit, after_point);
            has_digit = true;
        } else if (field->next == '.' && !after_point) {
            after_point = true;
        } else {
            break;
        }
    }
    if (has_digit) {
        numeral.valid = field->taken;
        if (take_letter(field, numeral.is_hex ? 'p' : 'e'))
            read_exponent(field, &numeral);
    }
    return numeral;
}

OUT_OF_LINE static uint64_t round_to_bits(uint64_t mantissa, int exponent, bool more,
                                          bool is_float) {
    struct rounded rounded = round_binary(mantissa, exponent, more, is_float);
    if (rounded.out_of_range)
        errno = ERANGE;
    return rounded.bits;
}

/* Scales the number by a power of two until its whole part nearly fills a word. */
OUT_OF_LINE static uint64_t convert_exactly(struct decimal *number, int exponent, bool more,
                                            bool is_float) {
    enum { LARGEST = 308, SMALLEST = -325, LOG2_10_TIMES_2_16 = 217706 };
    number->exponent = exponent;
    int highest = __clc_decimal_highest(number);
    if (highest > LARGEST || highest < SMALLEST)
        return round_to_bits(1, highest < 0 ? -EXPONENT_LIMIT : EXPONENT_LIMIT, false, is_float);
    int scale = 58 - (highest * LOG2_10_TIMES_2_16 >> 16);
    __clc_decimal_scale(number, scale);
    uint64_t whole = 0;
    for (int place = __clc_decimal_highest(number); place >= 0; place--)
        whole = whole * 10 + __clc_decimal_digit(number, place);
    return round_to_bits(whole, -scale, more || __clc_decimal_lowest(number) < 0, is_float);
}

INLINE uint64_t convert(struct numeral numeral, bool is_float) {
    if (numeral.is_hex || !numeral.leading)
        return round_to_bits(numeral.leading, numeral.exponent, numeral.more, is_float);
    /* With both operands exact in the result's type, one operation rounds correctly. */
    int places = __builtin_abs(numeral.exponent);
    if (!(numeral.leading >> (is_float ? 24 : 53)) && places <= (is_float ? 10 : 22)) {
        double digits = (int64_t)numeral.leading;
        double scale = (int64_t)power_of_ten(places & 15) * (places & 16 ? 1e16 : 1);
        double value = numeral.exponent < 0 ? digits / scale : digits * scale;
        return is_float ? bits_of_float(value) : bits_of(value);
    }
    struct decimal *exact = numeral.exact ? numeral.exact : __clc_decimal(numeral.leading);
    return convert_exactly(exact, numeral.exponent, numeral.more, is_float);
}

INLINE uint64_t quiet_bit(bool is_float) {
    return is_float ? 1UL << 22 : 1UL << 51;
}

/* Unlike strtod, scanf must finish a word that it starts, and loses the byte that does not fit. */
INLINE bool scan_word(struct field *field, bool is_nan) {
    if (!take_word(field, is_nan ? "nan" : "inf"))
        return false;
    return is_nan || (field->next | 32) != 'i' || take_word(field, "inity");
}

int __clc_scan_float(FILE *stream, void *target, int conversion, int width, int target_bytes) {
    struct field field = open_field(stream, width, true);
    if (field.next < 0)
        return SCAN_INPUT_FAILURE;
    bool is_float = target_bytes == sizeof(float), is_nan = false;
    uint64_t bits = take_sign(&field) ? sign_bit(is_float) : 0;
    if (RARELY((is_nan = (field.next | 32) == 'n') || (field.next | 32) == 'i')) {
        if (!scan_word(&field, is_nan))
            return SCAN_MISMATCH;
        close_field(&field);
        bits |= infinity_bits(is_float) | (is_nan ? quiet_bit(is_float) : 0);
    } else {
        unsigned start = field.taken;
        struct numeral numeral = read_numeral(&field);
        close_field(&field);
        if (!numeral.valid || (numeral.is_hex && field.taken == start + 2))
            return SCAN_MISMATCH;
        bits |= convert(numeral, is_float);
    }
    if (target)
        store_integer(target, bits, is_float ? 4 : 8);
    return SCAN_MATCHED;
}

/* The length of "inf", "infinity", "nan" or "nan(...)" with its sign, or 0. */
INLINE unsigned read_word(struct field *field, bool is_nan) {
    if (!take_word(field, is_nan ? "nan" : "inf"))
        return 0;
    unsigned brief = field->taken;
    if (!is_nan)
        return take_word(field, "inity") ? field->taken : brief;
    if (field->next != '(')
        return brief;
    do
        advance(field);
    while (digit_value(field->next) < 36 || field->next == '_');
    return field->next == ')' ? field->taken + 1 : brief;
}

OUT_OF_LINE static uint64_t nan_payload(const char *text, bool is_float) {
    char *end;
    uint64_t payload = strtoul(text, &end, 0);
    return *end == ')' ? payload & (quiet_bit(is_float) - 1) : 0;
}

static uint64_t parse(const char *text, char **end, bool is_float) {
    const char *start = text;
    while (is_space(*start))
        start++;
    FILE stream;
    __clc_string_open_read(&stream, start);
    struct field field = open_field(&stream, 0, false);
    uint64_t bits = take_sign(&field) ? sign_bit(is_float) : 0;
    bool is_nan = (field.next | 32) == 'n';
    unsigned length, word_end = field.taken + 3;
    if (RARELY(is_nan || (field.next | 32) == 'i')) {
        length = read_word(&field, is_nan);
        bits |= infinity_bits(is_float) | (is_nan ? quiet_bit(is_float) : 0);
        if (is_nan && length > word_end)
            bits |= nan_payload(start + word_end + 1, is_float);
    } else {
        struct numeral numeral = read_numeral(&field);
        length = numeral.valid;
        bits |= convert(numeral, is_float);
    }
    if (end)
        *end = (char *)(length ? start + length : text);
    return length ? bits : 0;
}

double strtod(const char *text, char **end) {
    return from_bits(parse(text, end, false));
}

float strtof(const char *text, char **end) {
    return float_from_bits(parse(text, end, true));
}

double atof(const char *text) {
    return strtod(text, NULL);
}
