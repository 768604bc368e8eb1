/* Prints its arguments in ascending order. */
#include <stdio.h>
#include <stdlib.h>

#define MAX_NUMBERS 64

static void swap(int *a, int *b) {
    int kept = *a;
    *a = *b;
    *b = kept;
}

static int partition(int *numbers, int count) {
    int smaller = 0;
    swap(&numbers[count / 2], &numbers[count - 1]);
    for (int i = 0; i < count - 1; i++)
        if (numbers[i] < numbers[count - 1])
            swap(&numbers[i], &numbers[smaller++]);
    swap(&numbers[smaller], &numbers[count - 1]);
    return smaller;
}

static void quicksort(int *numbers, int count) {
    if (count < 2)
        return;
    int pivot = partition(numbers, count);
    quicksort(numbers, pivot);
    quicksort(numbers + pivot + 1, count - pivot - 1);
}

int main(int argc, char **argv) {
    int numbers[MAX_NUMBERS];
    int count = argc - 1;
    if (count > MAX_NUMBERS) {
        fprintf(stderr, "at most %d numbers\n", MAX_NUMBERS);
        return 2;
    }
    for (int i = 0; i < count; i++)
        numbers[i] = atoi(argv[i + 1]);
    quicksort(numbers, count);
    for (int i = 0; i < count; i++)
        printf(i ? " %d" : "%d", numbers[i]);
    putchar('\n');
    return 0;
}
