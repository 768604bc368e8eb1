/* A main without a result or parameters, in a program with its own versions of library names.
   It includes headers for threads and processes, but does not use them. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

static int index = 3;

char *getline(void) {
    static char line[32];
    return fgets(line, sizeof line, stdin);
}

int rand(void) {
    return index++;
}

void main() {
    char *line;
    while ((line = getline()))
        printf("%d %s", rand(), line);
    exit(0);
}
