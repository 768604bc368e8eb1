/* The pieces of printf and scanf. The translator splits a constant format into calls of these, so
   that a program carries only the conversions that it uses. */
#ifndef CLCLIBC_FORMAT_H
#define CLCLIBC_FORMAT_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum {
    FORMAT_LEFT = 1,      /* - */
    FORMAT_PLUS = 2,      /* + */
    FORMAT_SPACE = 4,     /* a space */
    FORMAT_ALTERNATE = 8, /* # */
    FORMAT_ZERO = 16,     /* 0 */
};

/* The bytes given to ungetc, the latest in the lowest bits. */
struct pushback {
    uint32_t bytes;
    uint32_t count;
};

struct _IO_FILE {
    /* Null for a stream over a string. */
    struct descriptor *descriptor;
    char *cursor;
    size_t room;
    struct pushback pushback;
    bool at_end, failed, unbuffered, terminates;
    /* Where open_memstream's caller wants the text and its size. */
    char **text;
    size_t *text_size;
};

/* Each returns the number of bytes printed. `conversion` is the letter. A negative width means
   FORMAT_LEFT, and a negative precision is absent. */
int __clc_print_text(FILE *, const char *text, int length);
int __clc_print_byte(FILE *, int byte);
int __clc_print_signed(FILE *, long, int conversion, int flags, int width, int precision);
int __clc_print_unsigned(FILE *, unsigned long, int conversion, int flags, int width,
                         int precision);
int __clc_print_double(FILE *, double, int conversion, int flags, int width, int precision);
int __clc_print_char(FILE *, int, int conversion, int flags, int width, int precision);
int __clc_print_string(FILE *, const char *, int conversion, int flags, int width, int precision);
int __clc_print_pointer(FILE *, void *, int conversion, int flags, int width, int precision);

/* Streams over strings. The size counts the final NUL; sprintf passes SIZE_MAX. */
void __clc_string_open(FILE *storage, char *buffer, size_t size);
void __clc_string_close(FILE *);
void __clc_string_open_read(FILE *storage, const char *text);

enum { SCAN_INPUT_FAILURE = -1, SCAN_MISMATCH = 0, SCAN_MATCHED = 1 };

/* Each returns a SCAN_ value. A null target is a suppressed one, and a width of 0 is none. The
   conversions skip white space themselves, except for `chars`; `space` always matches. */
int __clc_scan_space(FILE *);
int __clc_scan_byte(FILE *, int byte);
int __clc_scan_integer(FILE *, void *target, int conversion, int width, int target_bytes);
int __clc_scan_float(FILE *, void *target, int conversion, int width, int target_bytes);
int __clc_scan_string(FILE *, void *target, int conversion, int width, int target_bytes);
int __clc_scan_chars(FILE *, void *target, int conversion, int width, int target_bytes);

#endif
