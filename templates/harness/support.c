/* Turns a case's arguments into C values, and prints values. This also runs on devices. */
#define _ISOC99_SOURCE 1 /* the user's flags may ask for C89 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Aborts, because a program and its reference that both just complained would agree. */
static void give_up(void) {
    fflush(stdout);
    abort();
}

static void refuse(const char *text, const char *expected) {
    printf("gpubench: expected %s, found \"%s\"\n", expected, text);
    give_up();
}

void gpubench_check_count(int given, int all, int without_outputs) {
    if (given != all && given != without_outputs) {
        printf("gpubench: the number of arguments is %d, not %d\n", given, all);
        give_up();
    }
}

void gpubench_check_guard(const void *guard, long size, const char *name) {
    while (size--) {
        if (((const char *)guard)[size]) {
            printf("gpubench: %s is an array; write its result as %s[LENGTH]\n", name, name);
            give_up();
        }
    }
}

static int is_gap(char c) {
    return c == ' ' || c == ',' || c == '\n' || c == '\t' || c == '[' || c == ']';
}

static int ends_word(char c) {
    return !c || is_gap(c);
}

int gpubench_has_more(const char **text) {
    while (is_gap(**text))
        ++*text;
    return **text != 0;
}

void gpubench_check_end(const char *text) {
    if (*text && gpubench_has_more(&text))
        refuse(text, "nothing more in the argument");
}

long gpubench_count_words(const char *text) {
    long count = 0;
    for (; gpubench_has_more(&text); count++)
        while (!ends_word(*text))
            text++;
    return count;
}

/* Reads decimal digits, or hexadecimal ones after 0x. Stops before a digit that would overflow. */
static const char *read_digits(const char *at, unsigned long long *value) {
    unsigned digit;
    if (at[0] == '0' && (at[1] | 32) == 'x' && !ends_word(at[2])) {
        for (at += 2; !(*value >> 60); at++) {
            if ((digit = *at - '0') > 9) {
                if ((unsigned)((*at | 32) - 'a') > 5)
                    break;
                digit = (*at | 32) - 'a' + 10;
            }
            *value = *value << 4 | digit;
        }
        return at;
    }
    for (; (digit = *at - '0') < 10; at++) {
        if (*value >= ~0ull / 10 && (*value > ~0ull / 10 || digit > ~0ull % 10))
            break;
        *value = *value * 10 + digit;
    }
    return at;
}

/* Takes what either the signed or the unsigned type of that width holds. */
long long gpubench_integer(const char **text, int bits) {
    unsigned long long value = 0, most = ~0ull >> (64 - bits);
    const char *digits, *end;
    int is_negative;
    gpubench_has_more(text);
    is_negative = **text == '-';
    digits = *text + (is_negative || **text == '+');
    end = read_digits(digits, &value);
    if (end == digits || !ends_word(*end) || value > (is_negative ? most / 2 + 1 : most))
        refuse(*text, "an integer that fits its type");
    *text = end;
    return is_negative ? -value : value;
}

int gpubench_bool(const char **text) {
    int value;
    gpubench_has_more(text);
    if (**text != 't' && **text != 'f')
        return gpubench_integer(text, 1) != 0;
    value = **text == 't';
    if (strncmp(*text, value ? "true" : "false", 5 - value))
        refuse(*text, "true or false");
    *text += 5 - value;
    return value;
}

/* One character stands for itself, and anything longer for its code. */
char gpubench_char(const char **text, int is_alone) {
    if (!is_alone)
        gpubench_has_more(text);
    if (is_alone && !**text)
        return 0;
    if (**text && ends_word((*text)[1]))
        return *(*text)++;
    return (char)gpubench_integer(text, 8);
}

static void end_real(const char **text, const char *end) {
    if (end == *text || !ends_word(*end))
        refuse(*text, "a number");
    *text = end;
}

float gpubench_float(const char **text) {
    char *end;
    float value = (gpubench_has_more(text), strtof(*text, &end));
    end_real(text, end);
    return value;
}

double gpubench_double(const char **text) {
    char *end;
    double value = (gpubench_has_more(text), strtod(*text, &end));
    end_real(text, end);
    return value;
}

/* Zeroed, with one more element as a terminator. */
void *gpubench_allocate(long count, long at_least, long size) {
    void *memory = calloc((count > at_least ? count : at_least) + 1, size);
    if (!memory)
        refuse("too little", "memory for the argument");
    return memory;
}

char *gpubench_word(const char **text) {
    long size = 0;
    if (!gpubench_has_more(text))
        refuse(*text, "a word");
    while (!ends_word((*text)[size]))
        size++;
    *text += size;
    return memcpy(gpubench_allocate(size, 0, 1), *text - size, size);
}

char *gpubench_copy(const char *text, long room) {
    return strcpy(gpubench_allocate(2 * strlen(text), room, 1), text);
}

/* With enough digits to tell any two values apart. The sign of a NaN depends on the processor. */
void gpubench_print_real(double value, int is_double) {
    if (value != value)
        printf("nan");
    else if (is_double)
        printf("%.17g", value);
    else
        printf("%.9g", value);
}

void gpubench_print_text(const char *text, long most) {
    if (!text)
        printf("(null)");
    for (; text && most-- && *text; text++)
        putchar(*text);
}

void gpubench_print_bytes(const void *bytes, long count) {
    if (count > 0)
        fwrite(bytes, 1, count, stdout);
}
