#include <stdio.h>
#include <stdlib.h>

#include "roman.h"

int main(int argc, char **argv) {
    int number = argc == 2 ? atoi(argv[1]) : 0;
    if (number < 1 || number > 3999) {
        fputs("usage: roman NUMBER, from 1 to 3999\n", stderr);
        return 2;
    }
    char numeral[16];
    to_roman(number, numeral);
    puts(numeral);
    return 0;
}
