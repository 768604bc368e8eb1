/* Data: layouts, conversions, wide integers and storage whose size is known late. */
#include "../random.h"

#include <alloca.h>
#include <inttypes.h>
#include <limits.h>
#include <stdalign.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <tgmath.h>

struct fields {
    unsigned low : 3;
    int middle : 11;
    bool flag : 1;
    unsigned : 0;
    long wide : 37;
    unsigned char last : 5;
};

struct __attribute__((packed)) packet {
    char kind;
    uint32_t length;
    double weight;
    short checks[3];
    uint64_t stamp : 43;
};

struct text {
    int length;
    union {
        struct {
            short x, y;
        };
        float real;
    };
    char bytes[];
};

_Static_assert(sizeof(struct packet) == 25 && sizeof(long) == 8 && CHAR_MIN < 0, "as on x86-64");

static void show_bytes(const void *object, size_t size) {
    for (size_t index = 0; index < size; index++)
        printf("%02x", ((const unsigned char *)object)[index]);
    putchar('\n');
}

__attribute__((noinline)) static struct packet heavier(struct packet packet) {
    packet.weight *= 3;
    packet.checks[packet.length % 3]++;
    packet.stamp += packet.length;
    return packet;
}

static void use_layouts(uint64_t bits) {
    static struct fields fields;
    static unsigned char wire[64];
    fields.low = bits;
    fields.middle = bits >> 3;
    fields.flag = bits & 64;
    fields.wide = bits >> 9;
    fields.last = fields.low - 9;
    show_bytes(&fields, sizeof fields);
    printf("%d %ld\n", fields.middle >> 2, (long)fields.wide);

    struct packet *packet = (struct packet *)(wire + bits % 8);
    *packet = heavier((struct packet){'p', bits, (int)bits / 8.0, {[1] = -2}, .stamp = bits >> 7});
    printf("%" PRIu32 " %d %" PRIx64 "\n", packet->length, packet->checks[1],
           (uint64_t)packet->stamp);
    show_bytes(packet, offsetof(struct packet, checks));

    struct text *text = malloc(sizeof *text + 4);
    text->real = bits % 1000;
    strcpy(text->bytes, "abc");
    alignas(64) char aligned[3];
    char *volatile address = aligned;
    printf("%d %d %s %d %s\n", text->x, text->y, text->bytes, (int)((uintptr_t)address % 64),
           _Generic(INT64_C(1), long: "long", default: "other"));
}

static long use_late_sizes(int rows, int columns) {
    long grid[rows][columns], sum = sizeof grid;
    for (int row = 0; row < rows; row++) {
        char scratch[row + 1], *kept = alloca(row + 1);
        memset(scratch, row, sizeof scratch);
        memcpy(kept, scratch, sizeof scratch);
        for (int column = 0; column < columns; column++)
            grid[row][column] = kept[column % (row + 1)] * 10 + column;
    }
    for (long(*row)[columns] = grid; row < grid + rows; row++)
        sum = sum * 3 + (*row)[columns - 1];
    return rows > 1 ? sum ^ use_late_sizes(rows - 1, columns + 1) ^ grid[0][0] : sum;
}

__attribute__((noinline)) static void show_wide(unsigned __int128 value) {
    printf(" %lx:%lx", (uint64_t)(value >> 64), (uint64_t)value);
}

static __int128 random_wide(void) {
    unsigned __int128 high = random_bits();
    __int128 value = high << 64 | random_bits();
    return value >> below(127);
}

static void use_wide_integers(void) {
    __int128 a = random_wide(), b = random_wide() | 1, product;
    unsigned __int128 c = a, d = b < 0 ? -b : b;
    int shift = below(128);
    __int128 results[] = {c * d,
                          c + d,
                          c - d,
                          a / b,
                          a % b,
                          c / d,
                          c % d,
                          c << shift,
                          c >> shift,
                          a >> shift,
                          a < b,
                          bits_of(a),
                          bits_of(c),
                          bits_of((float)a),
                          bits_of((float)d),
                          (double)a / 3,
                          (float)b / 5,
                          (unsigned __int128)((double)c / 7),
                          __builtin_mul_overflow(a, b, &product)};
    for (size_t index = 0; index < COUNT(results); index++)
        show_wide(results[index]);
    putchar('\n');
}

static void use_arithmetic(void) {
    uint64_t a = random_integer(), b = random_integer() | 2;
    int narrow = a, sum;
    long product;
    float third = (float)narrow / 3, tiny = third * 0x1p-140f;
    double fused = a * 0.1 + b;
    uint64_t results[] = {a / b,
                          (long)a % (long)(b >> 1),
                          narrow / -7,
                          narrow % 7,
                          narrow >> b % 32,
                          (signed char)a,
                          (unsigned short)a,
                          a << b % 64 | a >> -b % 64,
                          __builtin_popcountl(a),
                          __builtin_clzl(b),
                          __builtin_ctz(b),
                          __builtin_bswap64(a),
                          __builtin_add_overflow(narrow, (int)b, &sum),
                          __builtin_mul_overflow((long)a, (long)b, &product),
                          bits_of(third),
                          bits_of(tiny),
                          bits_of(sqrt(fabs(third))),
                          sizeof pow(third, 2),
                          bits_of(fused),
                          bits_of((float)a),
                          bits_of((float)fused),
                          (uint64_t)(fused / 4),
                          (uint64_t)(int)third};
    for (size_t index = 0; index < COUNT(results); index++)
        printf(" %lx", results[index]);
    putchar('\n');
}

#define FOUR(f, n) f(n), f(n + 1), f(n + 2), f(n + 3)
#define ENTRY(n) (n) * 2654435761U >> 7
#define ENTRIES_4(n) FOUR(ENTRY, 4 * (n))
#define ENTRIES_16(n)                                                                              \
    ENTRIES_4(4 * (n)), ENTRIES_4(4 * (n) + 1), ENTRIES_4(4 * (n) + 2), ENTRIES_4(4 * (n) + 3)

/* Changes to a table must not outlive the case. */
static void use_tables(void) {
    static const unsigned constant[1 << 18] = {ENTRIES_16(0), [70000] = ENTRIES_16(1),
                                               [(1 << 18) - 16] = ENTRIES_16(2)};
    static unsigned changing[] = {ENTRIES_16(3), ENTRIES_16(4)};
    static const char *const names[] = {"zero", "one", "two" + 1};
    static _Thread_local int calls = 5;
    static const unsigned *const starts[] = {constant, constant + 70000,
                                             constant + COUNT(constant) - 16, changing};
    changing[below(16)] += ++calls;
    for (size_t index = 0; index < COUNT(starts); index++)
        printf("%u ", starts[index][below(16)]);
    puts(PICK(names));
}

int main(int argc, char **argv) {
    seed_with(argv[1]);
    use_layouts(random_bits());
    printf("%ld\n", use_late_sizes(1 + below(5), 2));
    for (int round = 0; round < 8; round++) {
        use_wide_integers();
        use_arithmetic();
        use_tables();
    }
    return 0;
}
