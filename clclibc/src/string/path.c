/* The two parts of a path, as libgen.h has them. */
#include "common.h"

#include <libgen.h>
#include <string.h>

/* Steps back from `end` over slashes, or over everything else. */
INLINE char *back_over(char *start, char *end, bool slashes) {
    while (end > start && (end[-1] == '/') == slashes)
        end--;
    return end;
}

char *basename(char *path) {
    if (!path || !*path)
        return ".";
    char *end = path + strlen(path), *name_end = back_over(path, end, true);
    if (name_end == path)
        return end - 1;
    if (*name_end)
        *name_end = 0;
    return back_over(path, name_end, false);
}

char *dirname(char *path) {
    if (!path)
        return ".";
    char *name = back_over(path, back_over(path, path + strlen(path), true), false);
    if (name == path && *path != '/')
        return ".";
    char *end = back_over(path, name, true);
    /* A root of exactly two slashes keeps both. */
    if (end == path)
        end += strspn(path, "/") == 2 ? 2 : 1;
    *end = 0;
    return path;
}
