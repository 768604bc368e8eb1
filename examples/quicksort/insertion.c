/* The reference: too simple to be wrong. */
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    int *sorted = malloc(argc * sizeof *sorted);
    for (int count = 0; count < argc - 1; count++) {
        int number = atoi(argv[count + 1]), at = count;
        for (; at > 0 && sorted[at - 1] > number; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = number;
    }
    for (int i = 0; i < argc - 1; i++)
        printf("%s%d", i ? " " : "", sorted[i]);
    printf("\n");
    free(sorted);
    return 0;
}
