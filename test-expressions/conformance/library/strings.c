/* string.h, strings.h and ctype.h, on the two arguments. */
#define _GNU_SOURCE
#include <ctype.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

static long offset(const void *found, const void *start) {
    return found ? (const char *)found - (const char *)start : -1;
}

static void show(const char *label, const char *bytes) {
    fputs(label, stdout);
    putchar(' ');
    fwrite(bytes, 1, 40, stdout);
    putchar('\n');
}

static void compare(const char *a, const char *b, size_t size) {
    printf("compare %d %d %d %d %d %d %d\n", strcmp(a, b), strncmp(a, b, size), strcasecmp(a, b),
           strncasecmp(a, b, size), strcoll(a, b), memcmp(a, b, size), !bcmp(a, b, size));
}

static void search(const char *a, const char *b) {
    size_t length = strlen(a);
    long found[] = {offset(strchr(a, *b), a),
                    offset(strrchr(a, *b), a),
                    offset(strchrnul(a, *b), a),
                    offset(index(a, 'a'), a),
                    offset(rindex(a, 'a'), a),
                    offset(memchr(a, *b, length), a),
                    offset(memrchr(a, *b, length), a),
                    offset(strstr(a, b), a),
                    offset(strcasestr(a, b), a),
                    offset(memmem(a, length, b, strlen(b)), a),
                    offset(strpbrk(a, b), a),
                    strspn(a, b),
                    strcspn(a, b),
                    strnlen(a, 5),
                    ffs(length),
                    ffsl(length << 40)};
    for (size_t index = 0; index < sizeof found / sizeof *found; index++)
        printf("%ld ", found[index]);
    putchar('\n');
}

static void copy(const char *a, const char *b, size_t size) {
    char buffer[80];
    memset(buffer, '#', sizeof buffer);
    show("strncpy", strncpy(buffer, a, 8));
    show("strcat", strcat(strcpy(buffer, a), b));
    show("strncat", strncat(buffer, b, 2));
    show("memmove up", (char *)memmove(buffer + 3, buffer, size + 9) - 3);
    show("memmove down", memmove(buffer, buffer + 5, size + 17));
    show("memcpy", memcpy(buffer, b, size));
    printf("%ld", offset(stpcpy(buffer, b), buffer));
    printf(" %ld", offset(stpncpy(buffer + 1, a, 6), buffer));
    printf(" %ld", offset(mempcpy(buffer + 9, a, size), buffer));
    printf(" %ld", offset(memccpy(buffer + 12, a, *b, strlen(a)), buffer));
    printf(" %zu", strxfrm(buffer + 20, b, 40));
    bcopy(buffer, buffer + 30, 4);
    bzero(buffer + 36, size & 3);
    show("", buffer);
}

static void split(const char *text, const char *separators) {
    char *whole = strdup(text), *start = strndup(text, 9), *again = strdup(text), *rest;
    for (char *token = strtok(whole, separators); token; token = strtok(NULL, separators))
        printf("<%s>", token);
    for (char *next = start, *token; (token = strtok_r(next, separators, &rest)); next = NULL)
        printf("[%s]", token);
    rest = again;
    for (char *token; (token = strsep(&rest, separators));)
        printf("{%s}", token);
    putchar('\n');
    free(whole);
    free(start);
    free(again);
}

/* Each vowel of the text stands for a slash. */
static void split_path(const char *text) {
    char path[40], copy[40];
    for (size_t index = 0; index <= strlen(text); index++)
        path[index] = text[index] && strchr("aeiou", text[index]) ? '/' : text[index];
    printf("%s ", dirname(strcpy(copy, path)));
    puts(basename(path));
}

static void classify(int first) {
    for (int c = first; c < 256; c += 7)
        printf("%d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d\n", isalnum(c), isalpha(c),
               isblank(c), iscntrl(c), isdigit(c), isgraph(c), islower(c), isprint(c), ispunct(c),
               isspace(c), isupper(c), isxdigit(c), tolower(c), toupper(c), isascii(c), toascii(c));
}

static void widen(const char *text) {
    wchar_t first[48], second[48], letter;
    char back[48];
    printf("%zu", mbstowcs(first, text, 20));
    wcsncpy(second, wcscat(wcscpy(second + 20, L"<"), first), 20);
    wmemmove(second + 1, wmemcpy(second, wmemset(first + 30, '#', 2), 1), 2);
    printf(" %zu", wcstombs(back, second, sizeof back));
    printf(" %s %zu %d %d", back, wcslen(second), wcscmp(first, second) < 0,
           wcsncmp(first, second, 1) > 0);
    printf(" %d %d", mbtowc(&letter, text, 1), mblen(text, 1));
    printf(" %d %d\n", wctomb(back, letter), !wcschr(first, 'e'));
}

int main(int argc, char **argv) {
    const char *a = argv[1], *b = argv[2];
    size_t shorter = strlen(a) < strlen(b) ? strlen(a) : strlen(b);
    compare(a, b, shorter);
    search(a, b);
    copy(a, b, shorter);
    split(a, b);
    split_path(a);
    classify(-128 + strlen(a) % 7);
    widen(&"some plain text"[shorter]);
    puts(strerror(strlen(a) + strlen(b)));
    return 0;
}
