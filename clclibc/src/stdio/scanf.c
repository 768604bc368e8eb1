/* The scanf family, for formats that the translator does not split. */
#include "stdio/directive.h"
#include "stdio/scan.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

struct directive {
    int conversion, width, size;
    bool allocates;
    /* For a set: what lies between the brackets, after any caret. */
    const unsigned char *first, *end;
    bool excludes;
};

INLINE bool is_in_set(const struct directive *set, int byte) {
    for (const unsigned char *member = set->first; member < set->end; member++) {
        bool is_range = *member == '-' && member > set->first && member + 1 < set->end &&
                        member[-1] <= member[1];
        if (is_range ? member[-1] <= byte && byte <= member[1] : *member == byte)
            return true;
    }
    return false;
}

/* False if the closing bracket is missing. */
INLINE bool read_set(const char **format, struct directive *set) {
    set->excludes = **format == '^';
    set->first = (const unsigned char *)*format + set->excludes;
    set->end = (const unsigned char *)strchr((const char *)set->first + (*set->first == ']'), ']');
    *format = (const char *)set->end + 1;
    return set->end;
}

INLINE bool accepts(const struct directive *directive, int byte) {
    if (byte < 0 || directive->conversion == 'c')
        return byte >= 0;
    return directive->conversion == 's' ? !is_space(byte)
                                        : is_in_set(directive, byte) != directive->excludes;
}

/* %c, %s and sets, into narrow or wide text that the caller has or that is allocated. */
INLINE int scan_text(FILE *stream, void *target, const struct directive *directive) {
    bool is_chars = directive->conversion == 'c';
    int unit = directive->size > 4 ? sizeof(wchar_t) : 1;
    struct field field = open_field(stream, directive->width ? directive->width : is_chars,
                                    directive->conversion == 's');
    if (field.next < 0)
        return SCAN_INPUT_FAILURE;
    char *text = directive->allocates ? NULL : target;
    for (; accepts(directive, field.next); advance(&field)) {
        if (target && directive->allocates)
            *(char **)target = text = realloc(text, (field.taken + 2) * unit);
        if (target)
            store_integer(text + field.taken * unit, unit > 1 ? ascii(field.next) : field.next,
                          unit);
    }
    close_field(&field);
    if (target && field.taken && !is_chars)
        store_integer(text + field.taken * unit, 0, unit);
    return field.taken ? SCAN_MATCHED : SCAN_MISMATCH;
}

/* Only differences between two of these mean anything. */
static long bytes_read(FILE *stream) {
    stream = resolve(stream);
    if (stream != STANDARD_INPUT && !is_file(stream))
        return is_standard(stream) ? 0 : (long)stream->cursor;
    long position =
        stream == STANDARD_INPUT ? __device_input_position() : __clc_file_position(stream);
    return position - (__clc_pushback_used ? pushback_of(stream)->count : 0);
}

INLINE int convert(FILE *stream, void *target, const struct directive *directive) {
    int conversion = directive->conversion, width = directive->width, size = directive->size;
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
    case 'c':
    case 's':
    case '[':
        if (target && directive->allocates)
            *(char **)target = NULL;
        return scan_text(stream, target, directive);
    case '%':
        __clc_scan_space(stream);
        return __clc_scan_byte(stream, '%');
    }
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
        struct directive directive = {.width = read_number(&format)};
        directive.allocates = *format == 'm';
        format += directive.allocates;
        directive.size = read_size(&format);
        directive.conversion = *format++;
        if (directive.conversion == '[' && !read_set(&format, &directive))
            break;
        bool has_target = !suppressed && directive.conversion != '%';
        void *target = has_target ? target_at(arguments, position) : NULL;
        if (has_target && !target)
            __device_needs_native();
        if (directive.conversion != 'n') {
            outcome = convert(stream, target, &directive);
            assigned += has_target && outcome == SCAN_MATCHED;
        } else if (has_target) {
            store_integer(target, bytes_read(stream) - start, directive.size);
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
