/* getopt and its long forms, on random command lines. */
#include "../random.h"

#include <getopt.h>
#include <stdio.h>

static int flag;

static void parse_random_line(void) {
    static char *const pieces[] = {"-a",      "-ab",      "-b",      "-bvalue",  "-c",
                                   "-cx",     "-az",      "-",       "--",       "one",
                                   "two",     "three",    "--all",   "--al",     "--a",
                                   "--size",  "--size=3", "--all=1", "--colour", "--col=red",
                                   "--quiet", "--none",   "-size",   "-al",      "-:"};
    static const char *const letters[] = {"ab:c::", "ab:c::", ":ab:c", "+ab:", "-ab:c"};
    static const struct option words[] = {
        {"all", no_argument, NULL, 'a'},        {"almost", no_argument, NULL, 'm'},
        {"size", required_argument, NULL, 's'}, {"colour", optional_argument, NULL, 'c'},
        {"quiet", no_argument, &flag, 7},       {0}};
    char *line[10] = {"program"};
    int count = 1 + below(9), form = below(3), option;
    const char *known = PICK(letters);
    for (int index = 1; index < count; index++)
        printf("%s ", line[index] = PICK(pieces));
    printf("| %d %s |", form, known);
    optind = flag = 0;
    do {
        int index = -1;
        option = form == 0   ? getopt(count, line, known)
                 : form == 1 ? getopt_long(count, line, known, words, &index)
                             : getopt_long_only(count, line, known, words, &index);
        printf(" %d,%d,%d,%d,%d,%s", option, optind, optopt, index, flag, optarg ? optarg : "");
    } while (option != -1);
    for (int index = 1; index < count; index++)
        printf(" %s", line[index]);
    putchar('\n');
}

int main(int argc, char **argv) {
    seed_with(argv[1]);
    for (int round = 0; round < 30; round++)
        parse_random_line();
    return 0;
}
