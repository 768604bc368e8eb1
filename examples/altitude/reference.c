/* The requirements of advisory.c as a list of rules, of which the first that applies decides. */
#include <stdio.h>
#include <stdlib.h>

enum {
    ALT = 1,
    RATE,
    ABOVE,
    OTHER_RATE,
    RANGE,
    CLOSING,
    TERRAIN,
    CEILING,
    KIT,
    INTENT,
    QUALITY,
    LAST
};

static const int warn[] = {28, 38, 44, 50}, act[] = {18, 24, 30, 36};
static const int guard[] = {1800, 3200, 4800, 6500}, room[] = {320, 380, 460, 640};

static const char *advise(const int *in) {
    int band = (in[ALT] >= 5000) + (in[ALT] >= 12000) + (in[ALT] >= 24000);
    int gap = in[RANGE] - guard[band];
    if (gap > 0 && gap >= (warn[band] + 1) * in[CLOSING])
        return "clear 0";
    if (in[KIT] == 0 || in[QUALITY] < 15)
        return "traffic 0";

    int time = gap > 0 ? gap / in[CLOSING] + 5 : 5;
    int needed = room[band] + 200 - 2 * in[QUALITY];
    int unchanged = abs(in[ABOVE] + (in[OTHER_RATE] - in[RATE]) * time / 60);
    if (unchanged >= 2 * needed && in[LAST] < 2)
        return "clear 0";
    if (unchanged >= needed || time > act[band] + 5)
        return "traffic 0";

    int level = abs(in[ABOVE] + in[OTHER_RATE] * time / 60);
    int up = (1500 - in[OTHER_RATE]) * time / 60 - in[ABOVE];
    int down = (1500 + in[OTHER_RATE]) * time / 60 + in[ABOVE];
    int no_up = in[ALT] > in[CEILING] - 1000 || (in[KIT] == 2 && in[INTENT] == 1);
    int no_down = in[ALT] < in[TERRAIN] + 1100 || (in[KIT] == 2 && in[INTENT] == 2);
    if (level >= needed || (no_up && no_down))
        return "level 0";
    if (no_up || (!no_down && down - up > 200 * ((in[LAST] == 3) - (in[LAST] == 4))))
        return down >= needed ? "descend -1500" : "descend -2500";
    return up >= needed ? "climb 1500" : "climb 2500";
}

int main(int argc, char **argv) {
    int in[LAST + 1];
    if (argc != LAST + 1)
        return 2;
    for (int i = ALT; i <= LAST; i++)
        in[i] = atoi(argv[i]);
    puts(advise(in));
    return 0;
}
