/* Patterns of one to four pieces, a few of them malformed, on a log line of two to nine words. */
#include "cases.h"

#include <string.h>

static const char *const words[] = {
    "error",  "retry", "the",   "disk",   "node07", "is",       "full",  "user=ann", "GET",
    "/index", "200",   "404",   "3.14",   "took",   "15ms",     "a_b",   "Started",  "session",
    "of",     "to",    "eth0:", "(null)", "reset",  "10.0.0.1", "queue", "done."};
static const char *const atoms[] = {"e",       "r",    "s",        "t",     "o",     "0",
                                    " ",       ".",    "\\.",      "[a-z]", "[0-9]", "[A-Z]",
                                    "[aeiou]", "[^ ]", "[a-f0-9]", "[^a-z]"};
static const char *const repeats[] = {"", "", "", "*", "+", "+", "?"};
static const char *const mistakes[] = {"[a-z", "\\", "***"};
static const char *const replacements[] = {"", "X", "_", "&&", "<&>", "[&]", "***", "word"};

void describe_case(uint32_t unique) {
    char pattern[64] = "";
    if (chance(8))
        strcat(pattern, "^");
    for (int pieces = between(1, 4); pieces > 0; pieces--) {
        strcat(pattern, ONE_OF(atoms));
        strcat(pattern, ONE_OF(repeats));
    }
    if (chance(8))
        strcat(pattern, "$");
    if (chance(2))
        strcat(pattern, ONE_OF(mistakes));
    argument(pattern);
    argument(ONE_OF(replacements));

    number_input(unique);
    for (int count = between(2, 9); count > 0; count--) {
        input(" ");
        input(ONE_OF(words));
    }
    input("\n");
}
