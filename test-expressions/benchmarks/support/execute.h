/* Runs a linked-in program on one case, in this process, with standard streams in memory. */
#ifndef EXECUTE_H
#define EXECUTE_H

#include <stddef.h>

enum role { PROGRAM, REFERENCE };

struct text {
    const char *bytes;
    size_t length;
};

struct outcome {
    int status;
    struct text output; /* valid until the same role runs again */
};

void prepare_programs(void);
int has_reference(void);
struct outcome execute(enum role role, int argc, char **argv, struct text input);

#endif
