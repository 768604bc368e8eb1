/* The world outside a case. Where only the native build knows the answer, the function is still
   defined, so that the cases that never call it stay on the device. */
#include "common.h"

#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#define NATIVE_ONLY(declaration)                                                                   \
    declaration {                                                                                  \
        __device_needs_native();                                                                   \
    }

NATIVE_ONLY(struct tm *localtime(const time_t *time))
NATIVE_ONLY(char *ctime(const time_t *time))
NATIVE_ONLY(time_t mktime(struct tm *date))
NATIVE_ONLY(unsigned sleep(unsigned seconds))
NATIVE_ONLY(int usleep(useconds_t microseconds))
NATIVE_ONLY(int system(const char *command))
NATIVE_ONLY(int raise(int number))

/* Written so that the compiler can tell neither the result nor that there is none. */
OUT_OF_LINE long __clc_unknown(unsigned distinct) {
    if (distinct != UINT_MAX)
        __device_needs_native();
    return __device_input_size() * ((long)__device_input_position() - INT_MAX);
}

FOLDED pid_t getpid(void) {
    return unknown_value();
}

FOLDED clock_t clock(void) {
    return unknown_value();
}

FOLDED time_t time(time_t *result) {
    return result ? *result = unknown_value() : unknown_value();
}

FOLDED int clock_gettime(clockid_t clock, struct timespec *result) {
    if ((unsigned)clock > CLOCK_MONOTONIC_RAW)
        __device_needs_native();
    *result = (struct timespec){unknown_value(), unknown_value()};
    return 0;
}

FOLDED int timespec_get(struct timespec *result, int base) {
    return base == TIME_UTC && !clock_gettime(CLOCK_REALTIME, result);
}

FOLDED int gettimeofday(struct timeval *result, void *zone) {
    if (zone || !result)
        __device_needs_native();
    *result = (struct timeval){unknown_value(), unknown_value()};
    return 0;
}

/* A handler never runs here: whatever would raise a signal sends the case to the native build. */
__sighandler_t signal(int number, __sighandler_t handler) {
    enum { SIGNALS = 32 };
    static __sighandler_t *handlers;
    if (number < 1 || number >= SIGNALS || number == SIGKILL || number == SIGSTOP)
        __device_needs_native();
    if (!handlers)
        handlers = __device_heap_grow(SIGNALS * sizeof *handlers);
    __sighandler_t previous = handlers[number];
    handlers[number] = handler;
    return previous;
}

char *setlocale(int category, const char *name) {
    if (name && *name && strcmp(name, "C") && strcmp(name, "POSIX"))
        __device_needs_native();
    return "C";
}

struct lconv *localeconv(void) {
    enum { NONE = CHAR_MAX };
    static const struct lconv conventions = {".",  "",   "",   "",   "",   "",   "",   "",
                                             "",   "",   NONE, NONE, NONE, NONE, NONE, NONE,
                                             NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE};
    return (struct lconv *)&conventions;
}
