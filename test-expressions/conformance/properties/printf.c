/* Random directives with random values, and the constant formats that the translator splits. */
#include "../random.h"

#include <errno.h>
#include <stdio.h>
#include <wchar.h>

static char *append_number(char *end, unsigned number) {
    if (number > 9)
        *end++ = '0' + number / 10;
    *end++ = '0' + number % 10;
    return end;
}

/* Widths and precisions are either written out or passed as stars. */
static void make_format(char *format, int has_stars, const char *size, int conversion) {
    *format++ = '%';
    for (int flags = below(2) ? below(4) : 0; flags; flags--)
        *format++ = "-+ #0"[below(5)];
    if (has_stars) {
        format = stpcpy(format, "*.*");
    } else {
        if (below(2))
            format = append_number(format, 1 + below(30));
        if (below(3)) {
            *format++ = '.';
            format = below(8) ? append_number(format, below(below(4) ? 8 : 60)) : format;
        }
    }
    format = stpcpy(format, size);
    *format++ = conversion;
    *format = 0;
}

#define PRINT(size, conversion, value)                                                             \
    (make_format(format, has_stars, size, conversion),                                             \
     has_stars ? snprintf(text, room, format, width, precision, value)                             \
               : snprintf(text, room, format, value))

static void print_random_directive(void) {
    static const char *const narrow[] = {"", "", "h", "hh"}, *const wide[] = {"l", "ll", "z", "j",
                                                                              "t"};
    static const char *const words[] = {NULL,      "", "a", "hello", "a longer text, with spaces",
                                        "\xC3\xA9"};
    char format[32], text[400] = "untouched";
    int has_stars = !below(4), width = (int)below(40) - 15, precision = (int)below(30) - 5;
    int conversion = "diuoxX"[below(6)], floating = "fffFeEggGaA"[below(11)], count;
    size_t room = below(8) ? sizeof text : below(12);
    const char *narrow_size = PICK(narrow), *wide_size = PICK(wide), *word = PICK(words);
    uint64_t integer = random_integer();
    double real = random_double();
    switch (below(10)) {
    case 0:
    case 1:
        count = PRINT(narrow_size, conversion, (int)integer);
        break;
    case 2:
    case 3:
        count = PRINT(wide_size, conversion, integer);
        break;
    case 4:
        count = integer & 1 ? PRINT("", 's', word) : PRINT("", 'c', (int)(integer % 94 + 33));
        break;
    case 5:
        count = integer & 6 ? PRINT("", 'p', (void *)(integer >> 3)) : PRINT("l", 's', L"wide");
        break;
    default:
        count = PRINT("", floating, real);
    }
    printf("%s [%s] %d\n", format, text, count);
}

static void print_constant_formats(void) {
    long wide = random_integer();
    int narrow = random_integer();
    double real = random_double();
    char text[16];
    int count = printf("%d %u %ld %lu %02x %lX %o %5d %-5d| %05d %+d %hhd %hu %c %%\n", narrow,
                       narrow, wide, wide, narrow, wide, narrow, narrow, narrow, narrow, narrow,
                       narrow, narrow, 'a' + (narrow & 15));
    printf("%f %.0f %.2f %9.3f %012.18f %e %g %.17g %d\n", real, real, real, real, real, real, real,
           real, count);
    count = snprintf(text, sizeof text, "%s=%*d", "key", narrow % 9, narrow);
    printf("%.7s|%-18s|%d\n", text, text, count);
    printf("%3$s %1$*4$d %2$.*4$f %1$x%5$n\n", narrow, real, "by position", narrow & 7, &count);
    errno = narrow & 31;
    printf("%.12m|%-9s|\n", narrow & 1 ? NULL : text);
    printf("%d %d\n", count, fprintf(stderr, "%ld\n", wide));
}

int main(int argc, char **argv) {
    seed_with(argv[1]);
    for (int round = 0; round < 20; round++) {
        for (int directive = 0; directive < 10; directive++)
            print_random_directive();
        print_constant_formats();
    }
    return 0;
}
