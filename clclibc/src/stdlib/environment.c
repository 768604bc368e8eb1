/* Environment variables. A case starts with LC_ALL alone. */
#include "common.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *const initial[] = {"LC_ALL=C", NULL};
char **environ = (char **)initial;

INLINE bool defines(const char *entry, const char *name, size_t length) {
    return !strncmp(entry, name, length) && entry[length] == '=';
}

char *getenv(const char *name) {
    /* The native build inherits this one, to find its libraries. */
    if (!strcmp(name, "LD_LIBRARY_PATH"))
        __device_needs_native();
    size_t length = strlen(name);
    for (char **entry = environ; entry && *entry; entry++)
        if (defines(*entry, name, length))
            return *entry + length + 1;
    return NULL;
}

/* A null replacement removes the variable. */
static int replace(const char *name, size_t length, char *replacement) {
    size_t count = 0;
    while (environ && environ[count])
        count++;
    char **copy = calloc(count + 2, sizeof *copy), **next = copy;
    for (size_t index = 0; index < count; index++) {
        bool is_replaced = defines(environ[index], name, length);
        *next = is_replaced ? replacement : environ[index];
        next += *next != NULL;
        replacement = is_replaced ? NULL : replacement;
    }
    *next = replacement;
    environ = copy;
    return 0;
}

INLINE bool is_bad_name(const char *name) {
    bool is_bad = !name || !*name || strchr(name, '=');
    if (is_bad)
        errno = EINVAL;
    return is_bad;
}

int putenv(char *entry) {
    size_t length = strcspn(entry, "=");
    return replace(entry, length, entry[length] ? entry : NULL);
}

int setenv(const char *name, const char *value, int overwrites) {
    if (is_bad_name(name))
        return -1;
    if (!overwrites && getenv(name))
        return 0;
    char *entry = malloc(strlen(name) + strlen(value) + 2);
    strcpy(stpcpy(stpcpy(entry, name), "="), value);
    return putenv(entry);
}

int unsetenv(const char *name) {
    return is_bad_name(name) ? -1 : replace(name, strlen(name), NULL);
}
