/* The printf family, for formats that are known only at run time. */
#include "stdio/directive.h"
#include "stdio/print.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* An argument is absent, the next one, or else at a position from 1. */
enum { ABSENT = -1, NEXT = 0 };

struct directive {
    int position, width_position, precision_position;
    int flags, width, precision, size, conversion;
};

INLINE int flag_of(int c) {
    return c == '-'   ? FORMAT_LEFT
           : c == '+' ? FORMAT_PLUS
           : c == ' ' ? FORMAT_SPACE
           : c == '#' ? FORMAT_ALTERNATE
           : c == '0' ? FORMAT_ZERO
                      : 0;
}

INLINE int read_star(const char **format) {
    if (**format != '*')
        return ABSENT;
    ++*format;
    return read_position(format);
}

/* Reads what follows a percent sign, and returns its end. */
OUT_OF_LINE static const char *read_directive(const char *format, struct directive *directive) {
    directive->position = read_position(&format);
    int flags = 0;
    for (; flag_of(*format) || *format == '\''; format++)
        flags |= flag_of(*format);
    directive->flags = flags;
    directive->width_position = read_star(&format);
    directive->width = read_number(&format);
    directive->precision_position = ABSENT;
    directive->precision = -1;
    if (*format == '.') {
        format++;
        directive->precision_position = read_star(&format);
        directive->precision = read_number(&format);
    }
    directive->size = read_size(&format);
    if (!(directive->conversion = *format))
        __device_needs_native();
    return format + 1;
}

enum type { INT, WORD, DOUBLE };

INLINE enum type type_of(const struct directive *directive) {
    int conversion = directive->conversion;
    if (is_float_conversion(conversion))
        return DOUBLE;
    bool is_pointer = conversion == 's' || conversion == 'p' || conversion == 'n';
    return is_pointer || (directive->size > 4 && conversion != 'c') ? WORD : INT;
}

INLINE uint64_t next_argument(va_list *arguments, enum type type) {
    return type == INT    ? (uint64_t)va_arg(*arguments, int)
           : type == WORD ? va_arg(*arguments, uint64_t)
                          : bits_of(va_arg(*arguments, double));
}

/* An argument that no conversion names is a width or a precision. */
static enum type type_at(const char *format, int position) {
    struct directive directive;
    while (*format)
        if (*format++ == '%') {
            format = read_directive(format, &directive);
            if (directive.position == position)
                return type_of(&directive);
        }
    return INT;
}

OUT_OF_LINE static uint64_t argument(const char *format, va_list *arguments, int position,
                                     enum type type) {
    if (position == NEXT)
        return next_argument(arguments, type);
    va_list rest;
    va_copy(rest, *arguments);
    uint64_t value = 0;
    for (int index = 1; index <= position; index++)
        value = next_argument(&rest, type_at(format, index));
    va_end(rest);
    return value;
}

static int print_wide(FILE *stream, const wchar_t *text, int flags, int width, int precision) {
    unsigned length = 0;
    if (!text)
        __device_needs_native();
    while (length < (unsigned)precision && text[length])
        length++;
    int count = __clc_field_open(stream, 0, length, flags & FORMAT_LEFT, width);
    for (unsigned index = 0; index < length; index++)
        put_byte(stream, ascii(text[index]));
    return field_close(stream, count + length, width);
}

INLINE int convert(FILE *stream, const struct directive *directive, uint64_t value) {
    int conversion = directive->conversion, flags = directive->flags, size = directive->size;
    int width = directive->width, precision = directive->precision;
    int unused_bits = size < 8 ? 64 - 8 * size : 0;
    if (is_float_conversion(conversion) && size != LONG_DOUBLE_BYTES)
        return __clc_print_double(stream, from_bits(value), conversion, flags, width, precision);
    switch (conversion) {
    case 'd':
    case 'i':
        value = (int64_t)(value << unused_bits) >> unused_bits;
        return __clc_print_signed(stream, value, conversion, flags, width, precision);
    case 'u':
    case 'o':
    case 'x':
    case 'X':
    case 'b':
    case 'B':
        value = value << unused_bits >> unused_bits;
        return __clc_print_unsigned(stream, value, conversion, flags, width, precision);
    case 'c':
        return __clc_print_char(stream, size > 4 ? ascii(value) : value, 'c', flags, width, -1);
    case 'm':
    case 's':
        if (size > 4)
            return print_wide(stream, (wchar_t *)value, flags, width, precision);
        return __clc_print_string(stream, (char *)value, 's', flags, width, precision);
    case 'p':
        return __clc_print_pointer(stream, (void *)value, 'p', flags, width, precision);
    }
    __device_needs_native();
}

OUT_OF_LINE static int print_all(FILE *stream, const char *format, va_list *arguments) {
    int count = 0;
    for (const char *cursor = format; *cursor;) {
        int byte = *cursor++;
        struct directive directive;
        if (byte == '%')
            cursor = read_directive(cursor, &directive);
        if (byte != '%' || directive.conversion == '%') {
            count += __clc_print_byte(stream, byte);
            continue;
        }
        if (directive.width_position != ABSENT)
            directive.width = argument(format, arguments, directive.width_position, INT);
        if (directive.precision_position != ABSENT)
            directive.precision = argument(format, arguments, directive.precision_position, INT);
        uint64_t value = directive.conversion == 'm'
                             ? (uintptr_t)strerror(errno)
                             : argument(format, arguments, directive.position, type_of(&directive));
        if (directive.conversion == 'n')
            store_integer((void *)value, count, directive.size);
        else
            count += convert(stream, &directive, value);
    }
    return count;
}

int vfprintf(FILE *stream, const char *format, va_list arguments) {
    /* The count may be needed, so even standard error's text is produced. */
    FILE nowhere;
    __clc_string_open(&nowhere, NULL, 0);
    va_list rest;
    va_copy(rest, arguments);
    int count = print_all(is_dropped(stream) ? &nowhere : stream, format, &rest);
    va_end(rest);
    return count;
}

int vprintf(const char *format, va_list arguments) {
    return vfprintf(stdout, format, arguments);
}

int vsnprintf(char *buffer, size_t size, const char *format, va_list arguments) {
    FILE stream;
    __clc_string_open(&stream, buffer, size);
    int count = vfprintf(&stream, format, arguments);
    __clc_string_close(&stream);
    return count;
}

int vsprintf(char *buffer, const char *format, va_list arguments) {
    return vsnprintf(buffer, SIZE_MAX, format, arguments);
}

int vasprintf(char **text, const char *format, va_list arguments) {
    *text = malloc(vsnprintf(NULL, 0, format, arguments) + 1L);
    return vsprintf(*text, format, arguments);
}

int printf(const char *format, ...) {
    RETURN_WITH_ARGUMENTS(vprintf, format);
}

int fprintf(FILE *stream, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(vfprintf, stream, format);
}

int sprintf(char *buffer, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(vsprintf, buffer, format);
}

int snprintf(char *buffer, size_t size, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(vsnprintf, buffer, size, format);
}

int asprintf(char **text, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(vasprintf, text, format);
}
