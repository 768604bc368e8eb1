/* Holds the latest value of each ParTeCL result, and prints them all when the program ends. */
#include <stdio.h>
#include <stdlib.h>

struct result {
    enum { SIGNED, UNSIGNED, FLOAT, DOUBLE, CHARACTER } kind;
    long count, room;
    union value {
        long long integer;
        double real;
    } *values;
};

static struct result *results;
static int result_count, argument_count;
static char **arguments;

static void print_result(const struct result *result) {
    long at;
    for (at = 0; at < result->count; at++) {
        union value value = result->values[at];
        if (at && result->kind != CHARACTER)
            putchar(' ');
        if (result->kind == CHARACTER)
            putchar((int)value.integer);
        else if (result->kind == SIGNED)
            printf("%lld", value.integer);
        else if (result->kind == UNSIGNED)
            printf("%llu", (unsigned long long)value.integer);
        else
            gpubench_print_real(value.real, result->kind == DOUBLE);
    }
    putchar('\n');
}

static void print_results(void) {
    int at;
    gpubench_keep_globals();
    for (at = 0; at < result_count; at++)
        print_result(&results[at]);
}

void gpubench_begin(int argc, char **argv, int count) {
    argument_count = argc;
    arguments = argv;
    result_count = count;
    results = gpubench_allocate(count, 0, sizeof *results);
    atexit(print_results);
}

const char *gpubench_argument(long index) {
    return index < argument_count ? arguments[index] : "";
}

long gpubench_size_argument(long index) {
    return atol(gpubench_argument(index));
}

long gpubench_size_result(int result) {
    return results[result].count ? results[result].values[0].integer : 0;
}

void gpubench_restart(int result) {
    results[result].count = 0;
}

static union value *append(int index, int kind) {
    struct result *result = &results[index];
    if (result->count == result->room) {
        result->room = 2 * result->room + 1;
        result->values = realloc(result->values, result->room * sizeof *result->values);
    }
    result->kind = kind;
    return &result->values[result->count++];
}

void gpubench_keep_integer(int result, long long value) {
    append(result, SIGNED)->integer = value;
}

void gpubench_keep_unsigned(int result, unsigned long long value) {
    append(result, UNSIGNED)->integer = value;
}

void gpubench_keep_real(int result, double value, int is_double) {
    append(result, is_double ? DOUBLE : FLOAT)->real = value;
}

/* Stands in for fputc too, whose stream it ignores. */
int gpubench_keep_char(int result, int value, ...) {
    append(result, CHARACTER)->integer = value;
    return (unsigned char)value;
}

void gpubench_keep_text(int result, const char *text) {
    while (text && *text)
        gpubench_keep_char(result, *text++);
}

/* Stands in for a call that prints, so that its arguments are still evaluated. */
int gpubench_mute(int unused, ...) {
    return 1;
}
