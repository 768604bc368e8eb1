/* Cases whose stack or heap outgrows one arena after another. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct link {
    const struct link *outer;
    unsigned value;
};

__attribute__((noinline)) static unsigned descend(const struct link *outer, unsigned depth) {
    struct link link = {outer, outer->value * 5 + depth};
    if (depth)
        return descend(&link, depth - 1) * 3 + link.value;
    unsigned sum = 0;
    for (; outer; outer = outer->outer)
        sum += outer->value;
    return sum;
}

static unsigned fill(size_t size) {
    unsigned char *block = calloc(size, 1);
    unsigned sum = 0;
    for (size_t index = 0; index < size; index += 4093)
        block[index] = index / 7;
    for (size_t index = 0; index < size; index += 1021)
        sum = sum * 3 + block[index];
    return sum;
}

int main(int argc, char **argv) {
    size_t size = atol(argv[2]);
    printf("%u\n", strcmp(argv[1], "heap") ? descend(&(struct link){NULL, 1}, size) : fill(size));
    return 0;
}
