#include <stdio.h>
#include <stdlib.h>

#include "advisory.h"

static const char *const names[] = {"clear", "traffic", "level", "climb", "descend"};

int main(int argc, char **argv) {
    if (argc != 13) {
        fprintf(stderr, "usage: altitude ALTITUDE RATE INTRUDER_ABOVE INTRUDER_RATE RANGE CLOSING "
                        "TERRAIN CEILING EQUIPMENT INTENT TRACK_QUALITY PREVIOUS\n");
        return 2;
    }
    struct encounter encounter = {
        .altitude = atoi(argv[1]),
        .rate = atoi(argv[2]),
        .intruder_above = atoi(argv[3]),
        .intruder_rate = atoi(argv[4]),
        .range = atoi(argv[5]),
        .closing = atoi(argv[6]),
        .terrain = atoi(argv[7]),
        .ceiling = atoi(argv[8]),
        .equipment = atoi(argv[9]),
        .intent = atoi(argv[10]),
        .track_quality = atoi(argv[11]),
        .previous = atoi(argv[12]),
    };
    struct decision decision = decide(&encounter);
    printf("%s %d\n", names[decision.advisory], decision.rate);
    return 0;
}
