#include "decimal.h"

enum { LIMB = 1000000000, LIMB_DIGITS = 9 };

_Static_assert(sizeof(struct decimal) % 16 == 0, "malloc relies on the heap's alignment");

static struct decimal *scratch;

INLINE uint32_t unit_in_limb(unsigned index) {
    return power_of_ten(index % LIMB_DIGITS & 15);
}

INLINE void append_carry(struct decimal *number, uint64_t carry) {
    for (; carry; carry /= LIMB)
        number->limbs[number->used++] = carry % LIMB;
}

struct decimal *__clc_decimal(uint64_t integer) {
    if (!scratch)
        scratch = __device_heap_grow(sizeof *scratch);
    struct decimal *number = scratch;
    number->exponent = number->used = 0;
    append_carry(number, integer);
    return number;
}

OUT_OF_LINE void __clc_decimal_multiply_add(struct decimal *number, uint32_t factor,
                                            uint32_t addend) {
    uint64_t carry = addend;
    for (int index = 0, used = number->used; index < used; index++) {
        carry += (uint64_t)number->limbs[index] * factor;
        number->limbs[index] = carry % LIMB;
        carry /= LIMB;
    }
    append_carry(number, carry);
}

/* Halving is multiplying by five and moving the point. */
void __clc_decimal_scale(struct decimal *number, int power) {
    bool halving = power < 0;
    int most = halving ? 13 : 31;
    if (halving)
        number->exponent += power;
    for (int left = halving ? -power : power; left > 0; left -= most) {
        int step = left < most ? left : most;
        uint32_t factor = halving ? power_of_ten(step & 15) >> step : 1U << step;
        __clc_decimal_multiply_add(number, factor, 0);
    }
}

OUT_OF_LINE int __clc_decimal_digit(const struct decimal *number, int place) {
    unsigned index = place - number->exponent;
    if (index >= (unsigned)number->used * LIMB_DIGITS)
        return 0;
    return number->limbs[index / LIMB_DIGITS] / unit_in_limb(index) % 10;
}

OUT_OF_LINE int __clc_decimal_highest(const struct decimal *number) {
    if (!number->used)
        return 0;
    int place = number->exponent + (number->used - 1) * LIMB_DIGITS;
    for (uint32_t limb = number->limbs[number->used - 1]; limb >= 10; limb /= 10)
        place++;
    return place;
}

OUT_OF_LINE int __clc_decimal_lowest(const struct decimal *number) {
    if (!number->used)
        return 0;
    int index = 0;
    while (!number->limbs[index])
        index++;
    int place = number->exponent + index * LIMB_DIGITS;
    for (uint32_t limb = number->limbs[index]; limb % 10 == 0; limb /= 10)
        place++;
    return place;
}

void __clc_decimal_round(struct decimal *number, int place) {
    int lowest = __clc_decimal_lowest(number);
    if (!number->used || lowest >= place)
        return;
    int next = __clc_decimal_digit(number, place - 1);
    bool up =
        next > 5 || (next == 5 && (lowest < place - 1 || __clc_decimal_digit(number, place) & 1));
    unsigned cut = place - number->exponent;
    int dropped = cut / LIMB_DIGITS, kept = 0;
    uint32_t unit = unit_in_limb(cut);
    for (int index = dropped; index < number->used; index++)
        number->limbs[kept++] = number->limbs[index];
    number->limbs[0] -= number->limbs[0] % unit;
    number->used = kept == 1 && !number->limbs[0] ? 0 : kept;
    number->exponent += dropped * LIMB_DIGITS;
    __clc_decimal_multiply_add(number, 1, up ? unit : 0);
}
