#include "roman.h"

#include <string.h>

static const int values[] = {1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1};
static const char *const signs[] = {"M",  "CM", "D",  "CD", "C",  "XC", "L",
                                    "XL", "X",  "IX", "V",  "IV", "I"};

void to_roman(int number, char numeral[static 16]) {
    numeral[0] = '\0';
    for (int i = 0; number > 0; i++)
        for (; number >= values[i]; number -= values[i])
            strcat(numeral, signs[i]);
}
