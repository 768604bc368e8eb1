/* Unformatted input and output. */
#include "stdio/stream.h"

#include <stdlib.h>
#include <string.h>

FOLDED int fgetc(FILE *stream) {
    return get_byte(stream);
}

FOLDED int getc(FILE *stream) {
    return get_byte(stream);
}

FOLDED int getchar(void) {
    return get_byte(stdin);
}

FOLDED int fputc(int byte, FILE *stream) {
    put_byte(stream, byte);
    return byte & 0xFF;
}

FOLDED int putc(int byte, FILE *stream) {
    return fputc(byte, stream);
}

FOLDED int putchar(int byte) {
    return fputc(byte, stdout);
}

char *fgets(char *line, int size, FILE *stream) {
    if (size <= 0)
        return NULL;
    int length = 0, byte = 0;
    while ((length < size - 1) & (byte != '\n') && (byte = get_byte(stream)) >= 0)
        line[length++] = byte;
    if (byte < 0 && !length)
        return NULL;
    line[length] = 0;
    return line;
}

char *gets(char *line) {
    unsigned length = 0;
    int byte;
    while ((byte = get_byte(stdin)) >= 0 && byte != '\n')
        line[length++] = byte;
    if (byte < 0 && !length)
        return NULL;
    line[length] = 0;
    return line;
}

ssize_t getdelim(char **line, size_t *capacity, int delimiter, FILE *stream) {
    enum { FIRST_CAPACITY = 120 };
    if (!line || !capacity) {
        errno = EINVAL;
        return -1;
    }
    if (!*line || !*capacity)
        *line = malloc(*capacity = FIRST_CAPACITY);
    char *text = *line;
    size_t length = 0, room = *capacity;
    for (int byte; (byte = get_byte(stream)) >= 0;) {
        if (length + 2 > room)
            *line = text = realloc(text, room *= 2);
        text[length++] = byte;
        if (byte == (delimiter & 0xFF))
            break;
    }
    if (!length)
        return -1;
    text[length] = 0;
    /* glibc grows once, to double or to fit, for a line that one of its buffers holds. */
    if (room != *capacity)
        *capacity = length + 1 > 2 * *capacity ? length + 1 : 2 * *capacity;
    return length;
}

ssize_t getline(char **line, size_t *capacity, FILE *stream) {
    return getdelim(line, capacity, '\n', stream);
}

size_t fread(void *target, size_t size, size_t count, FILE *stream) {
    size_t total = size * count;
    unsigned done = 0;
    for (int byte; done < total && (byte = get_byte(stream)) >= 0;)
        ((char *)target)[done++] = byte;
    return !total ? 0 : done == total ? count : done / size;
}

size_t fwrite(const void *source, size_t size, size_t count, FILE *stream) {
    size_t total = size * count;
    for (size_t done = 0; done < total; done++)
        put_byte(stream, ((const char *)source)[done]);
    return total ? count : 0;
}

int fputs(const char *text, FILE *stream) {
    for (int byte; (byte = *text++);)
        put_byte(stream, byte);
    return 1;
}

int puts(const char *text) {
    for (unsigned length = 0;;) {
        int byte = text[length++];
        put_byte(stdout, byte ? byte : '\n');
        if (!byte)
            return length;
    }
}

void perror(const char *prefix) {
    if (is_dropped(stderr))
        return;
    const char *message = strerror(errno);
    if (prefix && *prefix) {
        fputs(prefix, stderr);
        fputs(": ", stderr);
    }
    fputs(message, stderr);
    fputc('\n', stderr);
}

#define UNLOCKED(name) extern __typeof__(name) name##_unlocked __attribute__((alias(#name)))
UNLOCKED(fgetc);
UNLOCKED(getc);
UNLOCKED(getchar);
UNLOCKED(fputc);
UNLOCKED(putc);
UNLOCKED(putchar);
UNLOCKED(fgets);
UNLOCKED(fputs);
UNLOCKED(fread);
UNLOCKED(fwrite);
