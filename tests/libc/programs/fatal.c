/* The argument names a way to die. Compilers are free to optimise most of these into a pass. */
#include <assert.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct node {
    struct node *next;
    int value;
};

static int global;

__attribute__((noinline)) static int overflow(volatile char *outer) {
    volatile char frame[512];
    frame[0] = *outer + 1;
    return overflow(frame) + frame[0];
}

__attribute__((noinline)) static void *hidden(void *pointer) {
    void *volatile copy = pointer;
    return copy;
}

__attribute__((noinline)) static void release(void *pointer) {
    free(hidden(pointer));
}

int main(int argc, char **argv) {
    volatile int zero = argc - 2, least = INT_MIN;
    char *block = malloc(40), *literal = "literal";
#define WAY(name) if (!strcmp(argv[1], name))
    WAY("null-store") * (int *)NULL = argc;
    WAY("null-load") global = ((struct node *)hidden(NULL))->value;
    WAY("null-call")((void (*)(void))hidden(NULL))();
    WAY("null-strlen") global = strlen(hidden(NULL));
    WAY("null-puts") printf("%s\n", (char *)hidden(NULL));
    WAY("null-stream") fputc('x', hidden(NULL));
    WAY("null-fclose") fclose(hidden(NULL));
    WAY("null-scanf") sscanf("1", "%d", (int *)hidden(NULL));
    WAY("wild-stderr") fprintf(stderr, "at %s", (char *)hidden((void *)4096));
    WAY("divide") global = argc / zero;
    WAY("remainder") global = argc % zero;
    WAY("divide-least") global = least / (zero - 1);
    WAY("divide-wide") global = (__int128)least / zero;
    WAY("div") global = div(argc, zero).quot;
    WAY("literal") literal[zero] = 'L';
    WAY("literal-strtok") strtok(literal, "t");
    WAY("literal-strcpy") strcpy(hidden(literal), "x");
    WAY("stack") global = overflow(literal);
    WAY("stack-array") {
        volatile char huge[(9 << 20) + zero];
        huge[0] = 1;
    }
    WAY("abort") abort();
    WAY("assert") assert(zero);
    WAY("free-twice") release(block), release(block);
    WAY("free-inside") release(block + 16);
    WAY("free-stack") release(&block);
    WAY("free-global") release(&global);
    WAY("freed-link") {
        struct node *node = calloc(1, sizeof *node);
        release(node);
        global = ((struct node *)hidden(node))->next->value;
    }
    WAY("endless") for (;;);
    WAY("endless-count") for (unsigned count = 0; count != 1; count += 2);
    hidden(&global);
    puts("survived");
    return 0;
}
