#define _GNU_SOURCE
#include "execute.h"

#include <err.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>

/* The symbols are weak because a reference, or either section, may be absent. */
#define DECLARE(role)                                                                              \
    __attribute__((weak)) int role##_main(int, char **);                                           \
    __attribute__((weak)) extern char __start_##role##_data[], __stop_##role##_data[],             \
        __start_##role##_bss[], __stop_##role##_bss[]
#define DESCRIBE(role)                                                                             \
    {                                                                                              \
        .main = role##_main, .data = __start_##role##_data, .data_end = __stop_##role##_data,      \
        .bss = __start_##role##_bss, .bss_end = __stop_##role##_bss                                \
    }
#define MAX_OUTPUT 65536

DECLARE(program);
DECLARE(reference);

static struct program {
    int (*main)(int, char **);
    char *data, *data_end, *bss, *bss_end;
    char *initial_data, *output;
    FILE *stream;
} programs[] = {DESCRIBE(program), DESCRIBE(reference)};

static struct text unread;
static void *case_start[5];
static int exit_status;

/* Stands in for exit(). */
__attribute__((noinline)) void end_case(int status) {
    exit_status = status;
    __builtin_longjmp(case_start, 1);
}

static ssize_t read_input(void *cookie, char *buffer, size_t size) {
    (void)cookie;
    size_t length = size < unread.length ? size : unread.length;
    memcpy(buffer, unread.bytes, length);
    unread = (struct text){unread.bytes + length, unread.length - length};
    return length;
}

/* Output is read where stdio buffers it, and so is never flushed. */
static ssize_t refuse_output(void *cookie, const char *buffer, size_t size) {
    (void)cookie, (void)buffer;
    errx(1, "a case flushed %zu bytes of output", size);
}

static FILE *open_stream(const char *mode) {
    cookie_io_functions_t functions = {.read = read_input, .write = refuse_output};
    FILE *stream = fopencookie(NULL, mode, functions);
    __fsetlocking(stream, FSETLOCKING_BYCALLER);
    return stream;
}

void prepare_programs(void) {
    stdin = open_stream("r");
    for (struct program *p = programs; p <= &programs[REFERENCE]; p++) {
        p->initial_data = malloc(p->data_end - p->data);
        if (p->data != p->data_end)
            memcpy(p->initial_data, p->data, p->data_end - p->data);
        p->output = malloc(MAX_OUTPUT);
        p->stream = open_stream("w");
        setvbuf(p->stream, p->output, _IOFBF, MAX_OUTPUT);
    }
}

int has_reference(void) {
    return programs[REFERENCE].main != NULL;
}

struct outcome execute(enum role role, int argc, char **argv, struct text input) {
    const struct program *p = &programs[role];
    if (p->data != p->data_end)
        memcpy(p->data, p->initial_data, p->data_end - p->data);
    if (p->bss != p->bss_end)
        memset(p->bss, 0, p->bss_end - p->bss);
    unread = input;
    __fpurge(stdin);
    clearerr_unlocked(stdin);
    stdout = p->stream;

    if (!__builtin_setjmp(case_start))
        exit_status = p->main(argc, argv);
    struct outcome outcome = {exit_status & 255, {p->output, __fpending(stdout)}};
    __fpurge(stdout);
    return outcome;
}
