/* Dates in UTC, and a program that times itself without the time reaching its output. */
#include "../random.h"

#include <stdio.h>
#include <sys/time.h>
#include <time.h>

static void show_random_date(void) {
    char text[200];
    time_t moment = (time_t)(random_bits() % 20000000000) - 9000000000;
    struct tm date = *gmtime(&moment);
    size_t length =
        strftime(text, sizeof text, "%a %A %b %B %C %D %F %I %j %r %R %T %u %U %w %W%t%%", &date);
    printf("%zu %s %s", length, text, asctime(&date));
    date.tm_mon -= below(40);
    date.tm_mday += below(400);
    printf("%.0f", difftime(timegm(&date), moment));
    printf(" %d %zu\n", date.tm_yday, strftime(text, 10, "%F", &date));
}

int main(int argc, char **argv) {
    struct timeval before, after;
    clock_t start = clock();
    gettimeofday(&before, NULL);
    seed_with(argv[1]);
    for (int round = 0; round < 20; round++)
        show_random_date();
    gettimeofday(&after, NULL);
    fprintf(stderr, "%.3f s, %ld us at %ld\n", (double)(clock() - start) / CLOCKS_PER_SEC,
            after.tv_usec - before.tv_usec, time(NULL));
    return 0;
}
