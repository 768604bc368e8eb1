/* What the conversions of scanf, and strtod, share. */
#ifndef CLCLIBC_SCAN_H
#define CLCLIBC_SCAN_H

#include "stdio/stream.h"

/* A stream with one byte of lookahead, which reads as EOF once the field's width is used up. */
struct field {
    FILE *stream;
    int next;
    unsigned taken, width;
};

INLINE struct field open_field(FILE *stream, int width, bool skips_space) {
    int next;
    do
        next = get_byte(stream);
    while (skips_space && is_space(next));
    return (struct field){stream, next, 0, width};
}

INLINE void advance(struct field *field) {
    bool is_full = ++field->taken == field->width && field->width;
    field->next = is_full ? EOF : get_byte(field->stream);
}

INLINE void close_field(struct field *field) {
    unget_byte(field->stream, field->next);
}

/* Takes a sign, if there is one, and says whether it is a minus. */
INLINE bool take_sign(struct field *field) {
    bool negative = field->next == '-';
    if (is_sign(field->next))
        advance(field);
    return negative;
}

/* Takes a letter, given in lower case, if it is there in either case. */
INLINE bool take_letter(struct field *field, int letter) {
    bool is_there = (field->next | 32) == letter;
    if (is_there)
        advance(field);
    return is_there;
}

/* Takes as much of a lower-case word as is there in either case, and says whether that is all. */
INLINE bool take_word(struct field *field, const char *word) {
    for (; *word && (is_letter(field->next) ? field->next | 32 : field->next) == *word; word++)
        advance(field);
    return !*word;
}

#endif
