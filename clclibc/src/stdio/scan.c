/* scanf's conversions of text and integers. */
#include "stdio/scan.h"
#include "stdio/directive.h"
#include "stdlib/integer.h"

int __clc_scan_space(FILE *stream) {
    struct field field = open_field(stream, 0, true);
    close_field(&field);
    return SCAN_MATCHED;
}

int __clc_scan_byte(FILE *stream, int byte) {
    int next = get_byte(stream);
    if (next == (byte & 0xFF))
        return SCAN_MATCHED;
    unget_byte(stream, next);
    return next < 0 ? SCAN_INPUT_FAILURE : SCAN_MISMATCH;
}

INLINE int scan_integer(FILE *stream, void *target, int conversion, int width, int target_bytes) {
    struct field field = open_field(stream, width, true);
    if (field.next < 0)
        return SCAN_INPUT_FAILURE;
    struct integer integer = {.negative = take_sign(&field)};
    bool is_hex = (conversion | 32) == 'x' || conversion == 'p', matched = false;
    unsigned base = is_hex ? 16 : conversion == 'o' ? 8 : 10;
    if ((is_hex || conversion == 'i') && field.next == '0') {
        matched = true;
        advance(&field);
        base = take_letter(&field, 'x') || is_hex ? 16 : 8;
    }
    for (unsigned digit; (digit = base > 10 ? digit_value(field.next) : field.next - '0') < base;) {
        matched = true;
        append_digit(&integer, base, digit);
        advance(&field);
    }
    if (conversion == 'p' && !field.taken && (!width || width >= 5))
        matched = take_word(&field, "(nil)");
    close_field(&field);
    if (!matched)
        return SCAN_MISMATCH;
    uint64_t value = clamped(integer, conversion == 'd' || conversion == 'i');
    if (target)
        store_integer(target, value, target_bytes);
    return SCAN_MATCHED;
}

static int scan_int(FILE *stream, void *target) {
    return scan_integer(stream, target, 'd', 0, sizeof(int));
}

static int scan_any_integer(FILE *stream, void *target, int conversion, int width, int bytes) {
    return scan_integer(stream, target, conversion, width, bytes);
}

FOLDED int __clc_scan_integer(FILE *stream, void *target, int conversion, int width,
                              int target_bytes) {
    if (conversion == 'd' && !width && target_bytes == sizeof(int))
        return scan_int(stream, target);
    return scan_any_integer(stream, target, conversion, width, target_bytes);
}

int __clc_scan_string(FILE *stream, void *target, int conversion, int width, int target_bytes) {
    char *text = target;
    struct field field = open_field(stream, width, true);
    if (field.next < 0)
        return SCAN_INPUT_FAILURE;
    for (; (field.next >= 0) & !is_space(field.next); advance(&field))
        if (text)
            text[field.taken] = field.next;
    if (text)
        text[field.taken] = 0;
    close_field(&field);
    return SCAN_MATCHED;
}

int __clc_scan_chars(FILE *stream, void *target, int conversion, int width, int target_bytes) {
    struct field field = open_field(stream, width ? width : 1, false);
    for (; field.next >= 0; advance(&field))
        if (target)
            ((char *)target)[field.taken] = field.next;
    return field.taken ? SCAN_MATCHED : SCAN_INPUT_FAILURE;
}
