#include "cases.h"

#include <assert.h>
#include <string.h>

static struct draft draft;
static uint64_t state;

long between(long low, long high) {
    state += 0x9e3779b97f4a7c15;
    unsigned __int128 product = (unsigned __int128)state * (state ^ 0xd1342543de82ef95);
    uint64_t bits = (uint64_t)(product >> 64) ^ (uint64_t)product;
    return low + (long)((unsigned __int128)bits * (uint64_t)(high - low + 1) >> 64);
}

int chance(int percent) {
    return between(0, 99) < percent;
}

static const char *decimal(long number) {
    static char text[24];
    char *first = text + sizeof text - 1;
    for (long rest = number < 0 ? -number : number; rest || !*first; rest /= 10)
        *--first = '0' + rest % 10;
    if (number < 0)
        *--first = '-';
    return first;
}

void argument(const char *text) {
    size_t size = strlen(text) + 1;
    assert(draft.arguments_length + size <= sizeof draft.arguments);
    memcpy(draft.arguments + draft.arguments_length, text, size);
    draft.arguments_length += size;
    draft.argument_count++;
}

void number_argument(long number) {
    argument(decimal(number));
}

void input(const char *text) {
    size_t length = strlen(text);
    assert(draft.input_length + length <= sizeof draft.input);
    memcpy(draft.input + draft.input_length, text, length);
    draft.input_length += length;
}

void number_input(long number) {
    input(decimal(number));
}

size_t input_length(void) {
    return draft.input_length;
}

/* Each step can be undone, so distinct indices stay distinct. */
static uint32_t permute(uint32_t x) {
    x = (x + 1) * 0x9e3779b1;
    x = (x ^ x >> 15) * 0x2c1b3c6d;
    return x ^ x >> 13;
}

const struct draft *draw_case(uint32_t index) {
    uint32_t unique = permute(index);
    state = unique * 0xd1342543de82ef95;
    draft.argument_count = draft.arguments_length = draft.input_length = 0;
    describe_case(unique);
    return &draft;
}
