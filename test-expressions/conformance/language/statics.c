/* Megabytes of static storage, which each case must find zeroed. */
#include <stdio.h>
#include <stdlib.h>

static char is_composite[4 << 20];

int main(int argc, char **argv) {
    int limit = atoi(argv[1]), primes = 0;
    for (int number = 2; number < limit; number++) {
        primes += !is_composite[number];
        if (!is_composite[number])
            for (int multiple = number; multiple < limit; multiple += number)
                is_composite[multiple] = 1;
    }
    printf("%d %d\n", primes, is_composite[sizeof is_composite - limit]++);
    return 0;
}
