/* Runs a program over its benchmark's cases in one process per core.
 *
 *   loop jsonl|csv|words COUNT FILE   writes the cases; jsonl and csv have the outputs too
 *   loop time COUNT SECONDS           prints the cases checked per second, from memory
 */
#define _GNU_SOURCE
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "cases.h"
#include "execute.h"

#define CASES_PER_WRITE 4096

static struct shared {
    pthread_barrier_t barrier;
    struct {
        size_t length;
        double rate;
    } worker[CPU_SETSIZE];
} *shared;

static int workers;
static long count;

/* A case as it is kept in memory. Its arguments, input and expected output follow it. */
struct stored {
    size_t size;
    struct text input;
    struct outcome expected;
    int argc;
    char *argv[];
};

/* Address space only: pages are taken as they are touched. */
static char *reserve(void) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    char *memory = mmap(NULL, 1ul << 34, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (memory == MAP_FAILED)
        err(1, "mmap");
    return memory;
}

static struct stored *store_case(long index, char *memory) {
    const struct draft *draft = draw_case(index);
    struct stored *c = (struct stored *)memory;
    c->argc = draft->argument_count + 1;
    c->argv[0] = "program";
    c->argv[c->argc] = NULL;
    char *end = memcpy(&c->argv[c->argc + 1], draft->arguments, draft->arguments_length);
    for (int i = 1; i < c->argc; i++, end += strlen(end) + 1)
        c->argv[i] = end;
    c->input = (struct text){end, draft->input_length};
    end = mempcpy(end, draft->input, draft->input_length);

    c->expected = execute(PROGRAM, c->argc, c->argv, c->input);
    c->expected.output.bytes = memcpy(end, c->expected.output.bytes, c->expected.output.length);
    c->size = (end + c->expected.output.length - memory + 7) & ~7ul;
    return c;
}

static char *put_json_string(char *out, const char *bytes, size_t length) {
    *out++ = '"';
    for (size_t i = 0; i < length; i++) {
        if (bytes[i] == '"' || bytes[i] == '\\' || bytes[i] == '\n')
            *out++ = '\\';
        *out++ = bytes[i] == '\n' ? 'n' : bytes[i];
    }
    *out++ = '"';
    return out;
}

static char *put_jsonl(char *out, const struct stored *c) {
    *out++ = '{';
    for (int i = 1; i < c->argc; i++) {
        out = stpcpy(out, i == 1 ? "\"args\":[" : "");
        out = put_json_string(out, c->argv[i], strlen(c->argv[i]));
        out = stpcpy(out, i + 1 < c->argc ? "," : "],");
    }
    if (c->input.length) {
        out = put_json_string(stpcpy(out, "\"stdin\":"), c->input.bytes, c->input.length);
        *out++ = ',';
    }
    struct text output = c->expected.output;
    out = put_json_string(stpcpy(out, "\"stdout\":"), output.bytes, output.length);
    if (c->expected.status)
        out += sprintf(out, ",\"exit\":%d", c->expected.status);
    return stpcpy(out, "}\n");
}

/* The plain forms quote nothing: they are for numeric arguments and one line of output. */
static char *put_arguments(char *out, const struct stored *c, char separator) {
    for (int i = 1; i < c->argc; i++) {
        out = stpcpy(out, c->argv[i]);
        *out++ = separator;
    }
    return out;
}

static char *put_words(char *out, const struct stored *c) {
    out = put_arguments(out, c, ' ');
    out[-1] = '\n';
    return out;
}

static char *put_csv(char *out, const struct stored *c) {
    return mempcpy(put_arguments(out, c, ','), c->expected.output.bytes, c->expected.output.length);
}

static char *put_csv_header(char *out) {
    for (int i = 1; i <= draw_case(0)->argument_count; i++)
        out += sprintf(out, "arg%d,", i);
    return stpcpy(out, "stdout\n");
}

/* In each round every worker formats a stretch of cases, and writes it behind its neighbours'. */
static void write_cases(int worker, const char *form, const char *path) {
    char *(*put)(char *, const struct stored *) = !strcmp(form, "jsonl") ? put_jsonl
                                                  : !strcmp(form, "csv") ? put_csv
                                                                         : put_words;
    char *text = reserve(), *memory = reserve();
    int file = open(path, O_WRONLY);
    size_t written = 0;
    for (long round = 0; round < count; round += workers * CASES_PER_WRITE) {
        long first = round + worker * CASES_PER_WRITE;
        char *end = first == 0 && put == put_csv ? put_csv_header(text) : text;
        for (long index = first; index < first + CASES_PER_WRITE && index < count; index++)
            end = put(end, store_case(index, memory));

        shared->worker[worker].length = end - text;
        pthread_barrier_wait(&shared->barrier);
        size_t offset = 0;
        for (int other = 0; other < workers; written += shared->worker[other++].length)
            if (other == worker)
                offset = written;
        pthread_barrier_wait(&shared->barrier);
        if (pwrite(file, text, end - text, offset) != end - text)
            err(1, "%s", path);
    }
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

static void check_case(struct stored *c) {
    struct outcome actual = execute(PROGRAM, c->argc, c->argv, c->input);
    struct outcome expected =
        has_reference() ? execute(REFERENCE, c->argc, c->argv, c->input) : c->expected;
    if (actual.status != expected.status || actual.output.length != expected.output.length ||
        memcmp(actual.output.bytes, expected.output.bytes, actual.output.length))
        errx(1, "expected `%.*s`, found `%.*s`", (int)expected.output.length, expected.output.bytes,
             (int)actual.output.length, actual.output.bytes);
}

/* Goes round this worker's share of the cases until the time is up. */
static void time_cases(int worker, double seconds) {
    char *first = reserve(), *end = first, *next = first;
    for (long index = worker; index < count || end == first; index += workers)
        end += store_case(index, end)->size;

    pthread_barrier_wait(&shared->barrier);
    double start = now();
    long checked = 0;
    while (++checked % 1024 || now() - start < seconds) {
        check_case((struct stored *)next);
        next += ((struct stored *)next)->size;
        if (next == end)
            next = first;
    }
    shared->worker[worker].rate = checked / (now() - start);
}

static void share_memory(void) {
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pthread_barrierattr_t attributes;
    pthread_barrierattr_init(&attributes);
    pthread_barrierattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_barrier_init(&shared->barrier, &attributes, workers);
}

/* A machine may show more cores than a container is allowed to use: WORKERS says how many. */
static int count_workers(void) {
    cpu_set_t cores;
    sched_getaffinity(0, sizeof cores, &cores);
    return getenv("WORKERS") ? atoi(getenv("WORKERS")) : CPU_COUNT(&cores);
}

int main(int argc, char **argv) {
    if (argc != 4)
        errx(2, "usage: loop jsonl|csv|words COUNT FILE, or loop time COUNT SECONDS");
    int timing = !strcmp(argv[1], "time");
    if (!timing && close(creat(argv[3], 0666)))
        err(1, "%s", argv[3]);
    count = atol(argv[2]);
    workers = count_workers();
    share_memory();

    for (int worker = 0; worker < workers; worker++) {
        pid_t child = fork();
        if (child < 0)
            err(1, "fork");
        if (child > 0)
            continue;
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        prepare_programs();
        if (timing)
            time_cases(worker, atof(argv[3]));
        else
            write_cases(worker, argv[1], argv[3]);
        _exit(0);
    }
    for (int status; wait(&status) > 0;)
        if (status != 0)
            errx(1, "a worker failed");

    double rate = 0;
    for (int worker = 0; worker < workers; worker++)
        rate += shared->worker[worker].rate;
    if (timing)
        printf("%.0f\n", rate);
    return 0;
}
