/* Seeded random choices that do not depend on the library under test.

   Compilers evaluate arguments in different orders, so draw at most once in an expression. */
#include <stdint.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define PICK(array) (array)[below(COUNT(array))]

static uint64_t random_state;

static inline void seed_with(const char *text) {
    while (*text)
        random_state = random_state * 1000003 + *text++;
}

__attribute__((noinline, unused)) static uint64_t random_bits(void) {
    uint64_t mixed = random_state += 0x9E3779B97F4A7C15;
    mixed = (mixed ^ mixed >> 32) * 0xD6E8FEB86659FD93;
    mixed = (mixed ^ mixed >> 32) * 0xD6E8FEB86659FD93;
    return mixed ^ mixed >> 32;
}

static inline unsigned below(unsigned limit) {
    return (random_bits() >> 32) * limit >> 32;
}

/* Of any length and sign, and often next to a power of two. */
__attribute__((noinline, unused)) static uint64_t random_integer(void) {
    unsigned length = below(64);
    uint64_t value = below(4) ? random_bits() >> length : (1UL << length) + below(3) - 1;
    return below(3) ? value : -value;
}

static inline double double_of(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint64_t bits_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Mostly of everyday size, with ties, near-ties and the extremes among them. */
__attribute__((noinline, unused)) static double random_double(void) {
    static const double notable[] = {0.0,
                                     -0.0,
                                     0.5,
                                     1,
                                     -1,
                                     1.5,
                                     2,
                                     2.5,
                                     9.5,
                                     99.5,
                                     999999.5,
                                     0.00009999995,
                                     1e15,
                                     1e22,
                                     1e23,
                                     0x1p63,
                                     0x1p-1074,
                                     0x1p-1022,
                                     0x1.fffffffffffffp1023,
                                     __builtin_inf(),
                                     -__builtin_inf(),
                                     __builtin_nan("")};
    static const double divisors[] = {1, 2, 8, 1024, 10, 100, 1000, 1e6};
    uint64_t bits = random_bits();
    switch (below(8)) {
    case 0:
        return PICK(notable);
    case 1:
        return double_of(bits >> 52 == 0x7FF || bits >> 52 == 0xFFF ? bits >> 12 : bits);
    case 2:
    case 3:
    case 4:
        return ((int)(bits % 200000) - 50000) / PICK(divisors);
    default:
        return double_of((bits & 0x800FFFFFFFFFFFFF) | (uint64_t)(1023 - 70 + below(140)) << 52);
    }
}
