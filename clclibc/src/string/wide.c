/* Wide strings, and their conversion in the C locale, where only ASCII has one. */
#include "common.h"

#include <stdlib.h>
#include <string.h>
#include <wchar.h>

size_t wcslen(const wchar_t *text) {
    return wcschr(text, 0) - text;
}

wchar_t *wcschr(const wchar_t *text, wchar_t wanted) {
    while (*text && *text != wanted)
        text++;
    return *text == wanted ? (wchar_t *)text : NULL;
}

int wcsncmp(const wchar_t *left, const wchar_t *right, size_t limit) {
    for (; limit--; left++, right++)
        if (*left != *right || !*left)
            return (*left > *right) - (*left < *right);
    return 0;
}

int wcscmp(const wchar_t *left, const wchar_t *right) {
    return wcsncmp(left, right, SIZE_MAX);
}

wchar_t *wmemmove(wchar_t *target, const wchar_t *source, size_t count) {
    return memmove(target, source, count * sizeof *source);
}

wchar_t *wmemcpy(wchar_t *target, const wchar_t *source, size_t count) {
    return wmemmove(target, source, count);
}

wchar_t *wmemset(wchar_t *target, wchar_t value, size_t count) {
    while (count--)
        target[count] = value;
    return target;
}

wchar_t *wcscpy(wchar_t *target, const wchar_t *source) {
    return wmemcpy(target, source, wcslen(source) + 1);
}

wchar_t *wcsncpy(wchar_t *target, const wchar_t *source, size_t count) {
    for (size_t index = 0; index < count; index++)
        target[index] = *source ? *source++ : 0;
    return target;
}

wchar_t *wcscat(wchar_t *target, const wchar_t *source) {
    wcscpy(wcschr(target, 0), source);
    return target;
}

size_t mbrtowc(wchar_t *target, const char *text, size_t size, mbstate_t *state) {
    if (!text)
        return 0;
    if (!size)
        return (size_t)-2;
    if (target)
        *target = ascii(*text);
    return ascii(*text) != 0;
}

size_t wcrtomb(char *target, wchar_t wide, mbstate_t *state) {
    if (target)
        *target = ascii(wide);
    return 1;
}

int mbtowc(wchar_t *target, const char *text, size_t size) {
    return text && *text && !size ? -1 : (int)mbrtowc(target, text, 1, NULL);
}

int mblen(const char *text, size_t size) {
    return mbtowc(NULL, text, size);
}

int wctomb(char *target, wchar_t wide) {
    return target ? wcrtomb(target, wide, NULL) : 0;
}

size_t mbstowcs(wchar_t *target, const char *text, size_t size) {
    size_t length = 0;
    while ((!target || length < size) &&
           mbrtowc(target ? target + length : NULL, text + length, 1, NULL))
        length++;
    return length;
}

size_t wcstombs(char *target, const wchar_t *text, size_t size) {
    size_t length = 0;
    for (; !target || length < size; length++) {
        wcrtomb(target ? target + length : NULL, text[length], NULL);
        if (!ascii(text[length]))
            break;
    }
    return length;
}
