/* Character classes. A member gives the class's bit, as in glibc, since programs print them. */
#include "common.h"

#include <ctype.h>

INLINE bool within(int c, int first, int last) {
    return (unsigned)c - first <= (unsigned)(last - first);
}

FOLDED int isupper(int c) {
    return within(c, 'A', 'Z') << 8;
}

FOLDED int islower(int c) {
    return within(c, 'a', 'z') << 9;
}

FOLDED int isalpha(int c) {
    return is_letter(c) << 10;
}

FOLDED int(isdigit)(int c) {
    return is_digit(c) << 11;
}

FOLDED int isxdigit(int c) {
    return (is_digit(c) | within(c | 32, 'a', 'f')) << 12;
}

FOLDED int isspace(int c) {
    return is_space(c) << 13;
}

FOLDED int isprint(int c) {
    return within(c, ' ', '~') << 14;
}

FOLDED int isgraph(int c) {
    return within(c, '!', '~') << 15;
}

FOLDED int isblank(int c) {
    return (c == ' ') | (c == '\t');
}

FOLDED int iscntrl(int c) {
    return (within(c, 0, 31) | (c == 127)) << 1;
}

FOLDED int ispunct(int c) {
    return (within(c, '!', '~') & !is_digit(c) & !is_letter(c)) << 2;
}

FOLDED int isalnum(int c) {
    return (is_digit(c) | is_letter(c)) << 3;
}

FOLDED int isascii(int c) {
    return within(c, 0, 127);
}

FOLDED int toascii(int c) {
    return c & 127;
}

/* glibc maps a negative char, other than EOF, to its unsigned value. */
INLINE int unchanged(int c) {
    return within(c, -128, -2) ? c + 256 : c;
}

FOLDED int tolower(int c) {
    return within(c, 'A', 'Z') ? c + 32 : unchanged(c);
}

FOLDED int toupper(int c) {
    return within(c, 'a', 'z') ? c - 32 : unchanged(c);
}
