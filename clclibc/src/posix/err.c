/* The messages of err.h, which go to standard error and so nowhere. */
#include "stdio/stream.h"

#include <err.h>
#include <stdlib.h>

void warn(const char *format, ...) {
    require_dropped(stderr);
}

void warnx(const char *format, ...) {
    require_dropped(stderr);
}

void err(int status, const char *format, ...) {
    require_dropped(stderr);
    exit(status);
}

void errx(int status, const char *format, ...) {
    err(status, format);
}
