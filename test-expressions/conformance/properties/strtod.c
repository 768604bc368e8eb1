/* Random numerals, hard ones included, through the strto family. */
#include "../random.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static char *append_digits(char *text, int count, int base) {
    while (count--)
        *text++ = "0123456789abcdeF"[below(base)];
    return text;
}

static void make_numeral(char *text, int base) {
    int longest = below(20) ? 22 : 420, range = below(2) ? 30 : base == 10 ? 350 : 1100;
    text = stpcpy(text, base == 16 ? "0x" : "");
    text = append_digits(text, below(longest), base);
    if (below(3))
        text = append_digits(stpcpy(text, "."), below(longest), base);
    int exponent = (int)below(2 * range) - range;
    *text = 0;
    if (below(3))
        sprintf(text, "%c%d", base == 16 ? 'p' : 'e', exponent);
}

/* Exactly halfway between two doubles, or floats, or a hair above that. */
static void make_tie(char *text) {
    uint64_t bits = random_bits();
    if (below(2)) {
        sprintf(text, "%lu.%s", ((bits >> 11 | 1UL << 52) * 2 + 1) << bits % 10,
                bits & 16 ? "0000000000000000000001" : "");
        return;
    }
    /* Not subnormal: glibc before 2.41 misrounds some of those ties. */
    int exponent = 1023 - 126 + below(256);
    sprintf(text, "%.130e", double_of((uint64_t)exponent << 52 | bits >> 41 << 29 | 1 << 28));
    if (below(2))
        strchr(text, 'e')[-1] = '1';
}

static void make_text(char *text) {
    static const char *const starts[] = {"", "", "", "-", "+", " \t\n-", "000", "--"};
    static const char *const odd[] = {"",
                                      ".",
                                      "e5",
                                      "1e",
                                      "1e+",
                                      "0x",
                                      "0x.",
                                      "0x.8p",
                                      "0xg",
                                      "inf",
                                      "INFINITY",
                                      "infin",
                                      "in",
                                      "nan",
                                      "NaN(12)",
                                      "nan(x",
                                      "nan()",
                                      "1e99999999999",
                                      "1e-99999999999",
                                      "0e999",
                                      "2.4703282292062327e-324",
                                      "2.4703282292062328e-324",
                                      "2.2250738585072011e-308",
                                      "2.2250738585072013e-308",
                                      "1.7976931348623158e308",
                                      "1.7976931348623159e308",
                                      "0x1p-1075",
                                      "0x1.fffffffffffff8p-1023",
                                      "9223372036854775807",
                                      "9223372036854775808",
                                      "18446744073709551615",
                                      "18446744073709551616",
                                      "4294967296",
                                      "zz"};
    text = stpcpy(text, PICK(starts));
    int kind = below(8), precision = below(18);
    if (kind == 0)
        strcpy(text, PICK(odd));
    else if (kind == 1)
        make_tie(text);
    else if (kind < 4)
        sprintf(text, "%.*g", precision, random_double());
    else
        make_numeral(text, kind == 4 ? 16 : 10);
}

#define REPORT(call)                                                                               \
    do {                                                                                           \
        char *end;                                                                                 \
        errno = 0;                                                                                 \
        uint64_t result = call;                                                                    \
        int error = errno;                                                                         \
        printf(" %lx/%d/%d", result, (int)(end - text), error);                                    \
    } while (0)

int main(int argc, char **argv) {
    static const int bases[] = {0, 0, 2, 8, 16, 16, 36};
    seed_with(argv[1]);
    for (int round = 0; round < 100; round++) {
        char text[900];
        make_text(text);
        int base = PICK(bases);
        printf("%.60s %d:", text, base);
        REPORT(bits_of(strtod(text, &end)));
        REPORT(bits_of(strtof(text, &end)));
        REPORT(strtol(text, &end, 10));
        REPORT(strtoul(text, &end, 10));
        REPORT(strtoll(text, &end, base));
        REPORT(strtoull(text, &end, base));
        REPORT(strtoimax(text, &end, base));
        REPORT(strtoumax(text, &end, base));
        printf(" %d %ld %lld %lx\n", atoi(text), atol(text), atoll(text), bits_of(atof(text)));
    }
    return 0;
}
