#include "cases.h"

#include <stdio.h>
#include <stdlib.h>

static void hundredths_argument(long low, long high) {
    char text[32];
    long value = between(low, high);
    sprintf(text, "%s%ld.%02ld", value < 0 ? "-" : "", labs(value) / 100, labs(value) % 100);
    argument(text);
}

void describe_case(uint32_t unique) {
    number_argument(unique);
    hundredths_argument(2000, 16000);
    number_argument(between(900, 2600));
    if (chance(60))
        hundredths_argument(70, 110); /* a dry road */
    else
        hundredths_argument(10, 69);
    hundredths_argument(-800, 800);
    hundredths_argument(20, 100);
}
