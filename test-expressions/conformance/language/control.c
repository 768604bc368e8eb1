/* Control flow: jumps, switches, recursion, function pointers and variable arguments. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static int started_with;

__attribute__((constructor)) static void start(void) {
    started_with = 42;
}

__attribute__((destructor)) static void finish(void) {
    puts("destructor");
}

/* A loop with two entries. */
static unsigned tangle(unsigned n) {
    unsigned sum = 0;
    if (n & 1)
        goto odd;
even:
    sum = sum * 3 + n;
    if (n-- == 0)
        return sum;
odd:
    sum ^= n << 2;
    if (n % 5 == 0)
        goto even;
    if (--n > 0)
        goto odd;
    goto even;
}

static unsigned unrolled_sum(const char *bytes, int count) {
    unsigned sum = 0;
    int rounds = (count + 3) / 4;
    switch (count % 4) {
    case 0:
        do {
            sum = sum * 7 + *bytes++;
        case 3:
            sum = sum * 5 + *bytes++;
        case 2:
            sum = sum * 3 + *bytes++;
        case 1:
            sum = sum * 2 + *bytes++;
        } while (--rounds > 0);
    }
    return sum;
}

static int interpret(const char *code, int value) {
    static void *const operations[] = {&&add, &&twice, &&negate, &&stop};
    goto *operations[*code++ - '0'];
add:
    value += 3;
    goto *operations[*code++ - '0'];
twice:
    value *= 2;
    goto *operations[*code++ - '0'];
negate:
    value = -value;
    goto *operations[*code++ - '0'];
stop:
    return value;
}

static const char *describe(long value) {
    switch (value) {
    case -1:
        return "minus one";
    case 0 ... 3:
        return "few";
    case 7:
    case 1000:
    case 1L << 40:
        return "special";
    default:
        return "many";
    }
}

static int ackermann(int m, int n) {
    return !m ? n + 1 : ackermann(m - 1, n ? ackermann(m, n - 1) : 1);
}

static double sum_of(const char **text);

static double factor_of(const char **text) {
    if (*(*text)++ != '(')
        return (*text)[-1] - '0';
    double value = sum_of(text);
    ++*text;
    return value;
}

static double sum_of(const char **text) {
    double value = factor_of(text);
    while (**text && **text != ')') {
        char operation = *(*text)++;
        double operand = factor_of(text);
        value = operation == '+' ? value + operand : value / operand;
    }
    return value;
}

struct visitor {
    long (*visit)(const struct visitor *, int);
    const struct visitor *next;
};

static long halve(const struct visitor *self, int n) {
    return n < 2 ? n : 1 + self->next->visit(self->next, n / 2);
}

static long branch(const struct visitor *self, int n) {
    return n < 1 ? 1 : self->next->visit(self->next, n) + 3 * self->visit(self, n - 3);
}

struct triple {
    long a, b, c;
};

static double total(const char *kinds, ...) {
    va_list arguments;
    double sum = 0;
    va_start(arguments, kinds);
    for (; *kinds; kinds++)
        sum = sum * 2 + (*kinds == 'i'   ? va_arg(arguments, int)
                         : *kinds == 'l' ? va_arg(arguments, long)
                         : *kinds == 'd' ? va_arg(arguments, double)
                         : *kinds == 's' ? *va_arg(arguments, char *)
                                         : va_arg(arguments, struct triple).c);
    va_end(arguments);
    return sum;
}

static void leave(int *depth) {
    printf("left %d\n", *depth);
}

static _Noreturn void exit_from_depth(int depth) {
    { __attribute__((cleanup(leave))) int scoped = depth; }
    if (depth)
        exit_from_depth(depth - 1);
    exit(0);
}

int main(int argc, char **argv) {
    static const struct visitor visitors[] = {{halve, visitors + 1}, {branch, visitors}};
    int (*const library[])(const char *) = {atoi, puts};
    int n = atoi(argv[1]);
    char expression[] = "1+(2/(?+4))/(8+(1/2))";
    const char *cursor = expression;
    expression[6] = '0' + n % 10;
    printf("%d %u %u\n", started_with, tangle(n), unrolled_sum(expression, 1 + n % 20));
    printf("%d %s\n", interpret(&"0120110213"[n % 9], n), describe(n - 1));
    printf("%d %d\n", ackermann(2, n), (int)(1e6 * sum_of(&cursor)));
    printf("%ld\n", visitors[n & 1].visit(&visitors[n & 1], n));
    printf("%ld\n",
           (long)total("idlsti", (char)n, 2.5f, 1L << 33, "x", (struct triple){1, 2, n}, -n));
    printf("%d\n", library[n & 1](argv[1]));
    exit_from_depth(n % 3);
}
