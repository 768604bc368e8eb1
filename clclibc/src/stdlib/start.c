/* The start and end of a case. */
#include "stdio/stream.h"

#include <assert.h>
#include <stdlib.h>
#include <unistd.h>

struct handler {
    void (*function)(void);
    struct handler *earlier;
};

static struct handler *exit_handlers, *quick_exit_handlers;
/* Set by atexit alone, so that other programs keep no indirect call. */
static bool has_exit_handlers;
static int error_number;

FOLDED int *__errno_location(void) {
    return &error_number;
}

static int add_handler(struct handler **latest, void (*function)(void)) {
    struct handler *handler = __device_heap_grow(sizeof *handler);
    *handler = (struct handler){function, *latest};
    *latest = handler;
    return 0;
}

int atexit(void (*function)(void)) {
    has_exit_handlers = true;
    return add_handler(&exit_handlers, function);
}

int at_quick_exit(void (*function)(void)) {
    return add_handler(&quick_exit_handlers, function);
}

INLINE void run_handlers(struct handler **latest) {
    for (struct handler *handler; (handler = *latest);) {
        *latest = handler->earlier;
        handler->function();
    }
}

INLINE int finish(int status) {
    if (has_exit_handlers)
        run_handlers(&exit_handlers);
    if (__clc_stdout_closed_at && __clc_stdout_closed_at <= __device_output_count())
        __device_needs_native();
    return status & 0xFF;
}

int __clc_start(int argc, char **argv) {
    return finish(__clc_main(argc, argv, environ));
}

void exit(int status) {
    __device_exit(finish(status));
}

void _Exit(int status) {
    __clc_require_flushed();
    __device_exit(status & 0xFF);
}

void _exit(int status) {
    _Exit(status);
}

void quick_exit(int status) {
    run_handlers(&quick_exit_handlers);
    _Exit(status);
}

void abort(void) {
    __device_crash();
}

void __clc_assertion_failed(void) {
    __device_crash();
}
