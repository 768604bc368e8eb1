/* Random directives on random text, from a string and then from standard input. */
#include "../random.h"

#include <errno.h>
#include <stdio.h>
#include <wchar.h>

static void make_input(char *text) {
    static const char *const pieces[] = {" ",
                                         " ",
                                         "\n",
                                         "\t",
                                         "-",
                                         "+",
                                         "0",
                                         "0x",
                                         "1",
                                         "7",
                                         "89",
                                         "42",
                                         "2147483648",
                                         "9223372036854775807",
                                         "18446744073709551616",
                                         ".",
                                         ".5",
                                         "e",
                                         "e-",
                                         "E3",
                                         "p2",
                                         "ab",
                                         "F",
                                         "z",
                                         ",",
                                         "%",
                                         "]",
                                         "inf",
                                         "inity",
                                         "NaN",
                                         "(nil)",
                                         "\xE9"};
    *text = 0;
    for (int count = below(7); count; count--)
        text = stpcpy(text, PICK(pieces));
}

static void make_format(char *format) {
    static const char *const before[] = {"", "", "", "", "", " ", ",", "%%", "0"};
    static const char *const widths[] = {"", "", "", "", "1", "2", "3", "5", "12"};
    static const char *const conversions[] = {
        "d", "d",  "i",  "u",  "x",  "o", "hhd", "hu",    "ld",     "lli",     "zu",    "lX",   "p",
        "f", "lf", "le", "lg", "la", "s", "c",   "[0-9]", "[^,\n]", "[]a-f-]", "[^]0]", "[z-a]"};
    for (int directive = 0; directive < 2; directive++) {
        format = stpcpy(format, PICK(before));
        format = stpcpy(format, directive && !below(5) ? "%*" : "%");
        format = stpcpy(format, PICK(widths));
        format = stpcpy(format, PICK(conversions));
    }
    strcpy(format, "%n");
}

static void scan_random_directives(void) {
    char input[160], format[48];
    uint64_t targets[3][20] = {{1}, {2}, {3}};
    make_input(input);
    make_format(format);
    errno = 0;
    int count = sscanf(input, format, targets[0], targets[1], targets[2]);
    /* glibc forgets an overflow when a later directive meets the end of the input. */
    int error = count == 2 && !strchr(format, '*') ? errno : 0;
    printf("%s <%s> %d %d:", format, input, count, error);
    for (int index = 0; index < 3; index++)
        printf(" %lx %lx", targets[index][0], targets[index][1]);
    putchar('\n');
}

static void scan_constant_formats(void) {
    char input[160], word[160] = "", letter = '?';
    int first = 1, second = 2;
    unsigned long wide = 3;
    double real = 4;
    make_input(input);
    int pair = sscanf(input, "%d,%i", &first, &second);
    int mixed = sscanf(input, "%lf %c%3s", &real, &letter, word);
    int skipped = sscanf(input, "%*d %lx", &wide);
    printf("<%s> %d %d %d %d %lx %d %s %d %lx\n", input, pair, first, second, mixed, bits_of(real),
           letter, word, skipped, wide);
}

static void scan_unusual_targets(void) {
    char *allocated = NULL, *digits = NULL;
    wchar_t wide[8] = L"";
    int count =
        sscanf(&"one 23 four"[below(12)], "%2$ms %1$m[0-9] %3$7ls", &digits, &allocated, wide);
    printf("%d %s %s %ls\n", count, allocated, digits, wide);
}

/* The byte after each conversion shows how much it consumed. */
static void scan_standard_input(void) {
    for (int count = 0; count != EOF;) {
        int integer = 0, kind = below(4);
        float real = 0;
        char word[8] = "";
        count = kind == 0   ? scanf("%d", &integer)
                : kind == 1 ? scanf("%f", &real)
                : kind == 2 ? scanf("%i ", &integer)
                            : scanf(" %7[a-z]", word);
        printf("%d %d %d %lx %s %d", kind, count, integer, bits_of(real), word, feof(stdin));
        printf(" %d\n", getchar());
    }
}

int main(int argc, char **argv) {
    seed_with(argv[1]);
    for (int round = 0; round < 100; round++) {
        scan_random_directives();
        scan_constant_formats();
    }
    scan_unusual_targets();
    scan_standard_input();
    return 0;
}
