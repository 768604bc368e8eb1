/* Blocks of bytes. Copying and filling are primitives of the device. */
#include "common.h"

#include <string.h>

FOLDED void *memcpy(void *target, const void *source, size_t size) {
    return __builtin_memcpy(target, source, size);
}

FOLDED void *memmove(void *target, const void *source, size_t size) {
    return __builtin_memmove(target, source, size);
}

FOLDED void *memset(void *target, int byte, size_t size) {
    return __builtin_memset(target, byte, size);
}

void *mempcpy(void *target, const void *source, size_t size) {
    return (char *)memcpy(target, source, size) + size;
}

void bcopy(const void *source, void *target, size_t size) {
    memmove(target, source, size);
}

void bzero(void *target, size_t size) {
    memset(target, 0, size);
}

void explicit_bzero(void *target, size_t size) {
    memset(target, 0, size);
}

int memcmp(const void *left, const void *right, size_t size) {
    const unsigned char *a = left, *b = right;
    int difference = 0;
    for (size_t index = 0; (index < size) & !difference; index++)
        difference = a[index] - b[index];
    return difference;
}

int bcmp(const void *left, const void *right, size_t size) {
    return memcmp(left, right, size);
}

void *memchr(const void *block, int byte, size_t size) {
    for (const char *cursor = block; size--; cursor++)
        if (*cursor == (char)byte)
            return (void *)cursor;
    return NULL;
}

void *memrchr(const void *block, int byte, size_t size) {
    while (size--)
        if (((const char *)block)[size] == (char)byte)
            return (char *)block + size;
    return NULL;
}

void *memccpy(void *target, const void *source, int byte, size_t size) {
    const char *found = memchr(source, byte, size);
    void *end = mempcpy(target, source, found ? found + 1 - (const char *)source : size);
    return found ? end : NULL;
}

void *memmem(const void *block, size_t size, const void *wanted, size_t length) {
    for (const char *cursor = block; size >= length; cursor++, size--)
        if (!memcmp(cursor, wanted, length))
            return (void *)cursor;
    return NULL;
}

int ffs(int value) {
    return __builtin_ffs(value);
}

int ffsl(long value) {
    return __builtin_ffsl(value);
}

int ffsll(long long value) {
    return __builtin_ffsl(value);
}
