/* The parts of a directive that printf and scanf read alike. */
#ifndef CLCLIBC_DIRECTIVE_H
#define CLCLIBC_DIRECTIVE_H

#include "common.h"

/* The body of a function whose variable arguments follow `format`. */
#define RETURN_WITH_ARGUMENTS(function, ...)                                                       \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    int result = function(__VA_ARGS__, arguments);                                                 \
    va_end(arguments);                                                                             \
    return result

/* The size that `L` gives. */
enum { LONG_DOUBLE_BYTES = 16 };

INLINE int read_number(const char **format) {
    uint64_t number = 0;
    for (; is_digit(**format); ++*format)
        if ((number = number * 10 + **format - '0') > INT_MAX)
            __device_needs_native();
    return number;
}

/* The n of "n$", or 0. */
INLINE int read_position(const char **format) {
    const char *after = *format;
    int position = read_number(&after);
    if (!position || *after != '$')
        return 0;
    *format = after + 1;
    return position;
}

/* The size of the integer that a length modifier names. */
INLINE int read_size(const char **format) {
    int letter = **format;
    bool is_long = letter == 'l' || letter == 'j' || letter == 'z' || letter == 't';
    bool is_longest = letter == 'L' || letter == 'q';
    if (!is_long && !is_longest && letter != 'h')
        return sizeof(int);
    bool doubled = (letter == 'h' || letter == 'l') && (*format)[1] == letter;
    *format += 1 + doubled;
    return letter == 'h' ? 2 - doubled : is_longest || doubled ? LONG_DOUBLE_BYTES : 8;
}

INLINE bool is_float_conversion(int conversion) {
    return (conversion | 32) == 'a' || (unsigned)(conversion | 32) - 'e' < 3;
}

INLINE void store_integer(void *target, uint64_t value, int bytes) {
    if (bytes == 1)
        *(uint8_t *)target = value;
    else if (bytes == 2)
        *(uint16_t *)target = value;
    else if (bytes == 4)
        *(uint32_t *)target = value;
    else
        *(uint64_t *)target = value;
}

#endif
