/* The scanf family, for formats that the translator does not split. */
#include "stdio/directive.h"
#include "stdio/scan.h"

#include <stdarg.h>

/* `first` to `end` lie between the brackets, after any caret. */
INLINE bool is_in_set(const unsigned char *first, const unsigned char *end, int byte) {
    for (const unsigned char *member = first; member < end; member++) {
        bool is_range =
            *member == '-' && member > first && member + 1 < end && member[-1] <= member[1];
        if (is_range ? member[-1] <= byte && byte <= member[1] : *member == byte)
            return true;
    }
    return false;
}

static int scan_set(FILE *stream, char *target, const char **format, int width) {
    bool excludes = **format == '^';
    const unsigned char *first = (const unsigned char *)*format + excludes;
    const unsigned char *end = first + (*first == ']');
    for (; *end != ']'; end++)
        if (!*end)
            return SCAN_MISMATCH;
    *format = (const char *)end + 1;
    struct field field = open_field(stream, width, false);
    if (field.next < 0)
        return SCAN_INPUT_FAILURE;
    for (; field.next >= 0 && is_in_set(first, end, field.next) != excludes; advance(&field))
        if (target)
            target[field.taken] = field.next;
    close_field(&field);
    if (target && field.taken)
        target[field.taken] = 0;
    return field.taken ? SCAN_MATCHED : SCAN_MISMATCH;
}

/* Only differences between two of these mean anything. */
static long bytes_read(FILE *stream) {
    stream = resolve(stream);
    if (stream != stdin && !is_file(stream))
        return is_standard(stream) ? 0 : (long)stream->cursor;
    long position = stream == stdin ? __device_input_position() : __clc_file_position(stream);
    return position - (__clc_pushback_used ? pushback_of(stream)->count : 0);
}

INLINE int convert(FILE *stream, void *target, const char **format, int width, int size) {
    int conversion = *(*format)++;
    if (is_float_conversion(conversion) && size != LONG_DOUBLE_BYTES)
        return __clc_scan_float(stream, target, conversion, width, size == 8 ? 8 : 4);
    switch (conversion) {
    case 'd':
    case 'i':
    case 'u':
    case 'o':
    case 'x':
    case 'X':
    case 'p':
        return __clc_scan_integer(stream, target, conversion, width, conversion == 'p' ? 8 : size);
    case '%':
        __clc_scan_space(stream);
        return __clc_scan_byte(stream, '%');
    }
    if (size <= 4 && conversion == 's')
        return __clc_scan_string(stream, target, conversion, width, 1);
    if (size <= 4 && conversion == 'c')
        return __clc_scan_chars(stream, target, conversion, width, 1);
    if (size <= 4 && conversion == '[')
        return scan_set(stream, target, format, width);
    __device_needs_native();
}

static void *target_at(va_list *arguments, int position) {
    if (!position)
        return va_arg(*arguments, void *);
    va_list rest;
    va_copy(rest, *arguments);
    while (--position)
        (void)va_arg(rest, void *);
    void *target = va_arg(rest, void *);
    va_end(rest);
    return target;
}

OUT_OF_LINE static int scan_all(FILE *stream, const char *format, va_list *arguments) {
    long start = bytes_read(stream);
    int assigned = 0, outcome = SCAN_MATCHED;
    while (*format && outcome == SCAN_MATCHED) {
        int byte = *format++;
        if (byte != '%') {
            outcome = is_space(byte) ? __clc_scan_space(stream) : __clc_scan_byte(stream, byte);
            continue;
        }
        int position = read_position(&format);
        bool suppressed = *format == '*';
        format += suppressed;
        int width = read_number(&format), size = read_size(&format);
        void *target = NULL;
        if (!suppressed && *format != '%' && !(target = target_at(arguments, position)))
            __device_needs_native();
        if (*format == 'n') {
            format++;
            if (target)
                store_integer(target, bytes_read(stream) - start, size);
        } else {
            outcome = convert(stream, target, &format, width, size);
            assigned += target && outcome == SCAN_MATCHED;
        }
    }
    return outcome == SCAN_INPUT_FAILURE && !assigned ? EOF : assigned;
}

int vfscanf(FILE *stream, const char *format, va_list arguments) {
    va_list rest;
    va_copy(rest, arguments);
    int assigned = scan_all(stream, format, &rest);
    va_end(rest);
    return assigned;
}

int vscanf(const char *format, va_list arguments) {
    return vfscanf(stdin, format, arguments);
}

int vsscanf(const char *text, const char *format, va_list arguments) {
    FILE stream;
    __clc_string_open_read(&stream, text);
    return vfscanf(&stream, format, arguments);
}

int scanf(const char *format, ...) {
    RETURN_WITH_ARGUMENTS(vscanf, format);
}

int fscanf(FILE *stream, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(vfscanf, stream, format);
}

int sscanf(const char *text, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(vsscanf, text, format);
}
