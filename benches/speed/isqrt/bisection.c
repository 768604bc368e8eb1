/* The integer square root, by bisection. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    uint32_t square = strtoul(argv[argc - 1], NULL, 10), low = 0, high = 65536;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        if (middle * middle <= square)
            low = middle;
        else
            high = middle;
    }
    printf("%u\n", low);
    return 0;
}
