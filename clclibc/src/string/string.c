/* Strings. Comparisons give the difference of the first unequal bytes, as in glibc. */
#include "common.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

size_t strlen(const char *text) {
    unsigned length = 0;
    while (text[length])
        length++;
    return length;
}

size_t strnlen(const char *text, size_t limit) {
    unsigned length = 0;
    while (length < limit && text[length])
        length++;
    return length;
}

char *stpcpy(char *target, const char *source) {
    while ((*target = *source++))
        target++;
    return target;
}

char *strcpy(char *target, const char *source) {
    stpcpy(target, source);
    return target;
}

char *stpncpy(char *target, const char *source, size_t size) {
    unsigned length = 0;
    while (length < size && (target[length] = source[length]))
        length++;
    return memset(target + length, 0, size - length);
}

char *strncpy(char *target, const char *source, size_t size) {
    stpncpy(target, source, size);
    return target;
}

char *strcat(char *target, const char *source) {
    stpcpy(target + strlen(target), source);
    return target;
}

char *strncat(char *target, const char *source, size_t limit) {
    char *end = target + strlen(target);
    while (limit-- && (*end = *source++))
        end++;
    *end = 0;
    return target;
}

char *strndup(const char *text, size_t limit) {
    size_t length = strnlen(text, limit);
    char *copy = malloc(length + 1);
    copy[length] = 0;
    return memcpy(copy, text, length);
}

char *strdup(const char *text) {
    return strndup(text, SIZE_MAX);
}

INLINE int byte_at(const char *text, unsigned index, bool ignores_case) {
    int byte = (unsigned char)text[index];
    return ignores_case ? tolower(byte) : byte;
}

INLINE int compare(const char *left, const char *right, size_t limit, bool ignores_case) {
    for (unsigned index = 0; index < limit; index++) {
        int a = byte_at(left, index, ignores_case), b = byte_at(right, index, ignores_case);
        if ((a != b) | !a)
            return a - b;
    }
    return 0;
}

int strcmp(const char *left, const char *right) {
    return compare(left, right, SIZE_MAX, false);
}

int strncmp(const char *left, const char *right, size_t limit) {
    return compare(left, right, limit, false);
}

int strcasecmp(const char *left, const char *right) {
    return compare(left, right, SIZE_MAX, true);
}

int strncasecmp(const char *left, const char *right, size_t limit) {
    return compare(left, right, limit, true);
}

int strcoll(const char *left, const char *right) {
    return strcmp(left, right);
}

size_t strxfrm(char *target, const char *source, size_t size) {
    size_t length = strlen(source);
    memcpy(target, source, length < size ? length + 1 : size);
    return length;
}

char *strchrnul(const char *text, int wanted) {
    while ((*text != 0) & (*text != (char)wanted))
        text++;
    return (char *)text;
}

char *strchr(const char *text, int wanted) {
    char *found = strchrnul(text, wanted);
    return *found == (char)wanted ? found : NULL;
}

char *strrchr(const char *text, int wanted) {
    const char *found = NULL;
    do
        found = *text == (char)wanted ? text : found;
    while (*text++);
    return (char *)found;
}

char *index(const char *text, int wanted) {
    return strchr(text, wanted);
}

char *rindex(const char *text, int wanted) {
    return strrchr(text, wanted);
}

size_t strspn(const char *text, const char *accepted) {
    unsigned length = 0;
    while (*strchrnul(accepted, text[length]))
        length++;
    return length;
}

size_t strcspn(const char *text, const char *rejected) {
    unsigned length = 0;
    while (!strchr(rejected, text[length]))
        length++;
    return length;
}

char *strpbrk(const char *text, const char *wanted) {
    text += strcspn(text, wanted);
    return *text ? (char *)text : NULL;
}

INLINE char *find(const char *text, const char *wanted, bool ignores_case) {
    for (unsigned matched = 0;;) {
        int expected = byte_at(wanted, matched, ignores_case);
        if (!expected)
            return (char *)text;
        int found = byte_at(text, matched, ignores_case);
        if (!found)
            return NULL;
        text += found != expected;
        matched = found == expected ? matched + 1 : 0;
    }
}

char *strstr(const char *text, const char *wanted) {
    return find(text, wanted, false);
}

char *strcasestr(const char *text, const char *wanted) {
    return find(text, wanted, true);
}

char *strsep(char **rest, const char *separators) {
    char *token = *rest;
    if (token && (*rest = strpbrk(token, separators)))
        *(*rest)++ = 0;
    return token;
}

char *strtok_r(char *text, const char *separators, char **rest) {
    char *token = text ? text : *rest;
    token += strspn(token, separators);
    char *end = token + strcspn(token, separators);
    *rest = end + (*end != 0);
    if (*end)
        *end = 0;
    return end == token ? NULL : token;
}

char *strtok(char *text, const char *separators) {
    static char *rest;
    return strtok_r(text, separators, &rest);
}
