/* What the compiler calls for __int128. These work on halves, or they would call themselves. */
#include "rounding.h"

typedef unsigned __int128 uint128;
typedef __int128 int128;

INLINE uint64_t high_of(uint128 value) {
    return value >> 64;
}

INLINE uint128 joined(uint64_t high, uint64_t low) {
    return (uint128)high << 64 | low;
}

INLINE uint128 magnitude_of(int128 value) {
    return value < 0 ? -value : value;
}

INLINE int bit_length(uint128 value) {
    return high_of(value) ? 128 - __builtin_clzl(high_of(value))
           : value        ? 64 - __builtin_clzl(value)
                          : 0;
}

uint128 __multi3(uint128 a, uint128 b) {
    uint64_t a_low = a, b_low = b;
    return joined(multiply_high(a_low, b_low) + high_of(a) * b_low + a_low * high_of(b),
                  a_low * b_low);
}

uint128 __ashlti3(uint128 value, int bits) {
    uint64_t low = (uint64_t)value << (bits & 63), carried = (uint64_t)value >> 1 >> (~bits & 63);
    return bits & 64 ? joined(low, 0) : joined(high_of(value) << (bits & 63) | carried, low);
}

uint128 __lshrti3(uint128 value, int bits) {
    uint64_t high = high_of(value) >> (bits & 63), carried = high_of(value) << 1 << (~bits & 63);
    return bits & 64 ? joined(0, high) : joined(high, (uint64_t)value >> (bits & 63) | carried);
}

int128 __ashrti3(int128 value, int bits) {
    uint128 sign = value >> 127;
    return __lshrti3(value ^ sign, bits) ^ sign;
}

/* One 32-bit digit of (*remainder * 2^32 + next) / divisor, whose top bit is set. */
INLINE uint64_t quotient_digit(uint64_t *remainder, uint32_t next, uint64_t divisor) {
    uint64_t top = divisor >> 32, digit = *remainder / top, left = *remainder - digit * top;
    for (; !(left >> 32) && (digit >> 32 || digit * (uint32_t)divisor > (left << 32 | next));
         left += top)
        digit--;
    *remainder = (*remainder << 32 | next) - digit * divisor;
    return digit;
}

/* The quotient must fit a word. */
INLINE uint64_t divide_by_word(uint128 dividend, uint64_t divisor) {
    int shift = __builtin_clzl(divisor);
    dividend = __ashlti3(dividend, shift);
    uint64_t remainder = high_of(dividend);
    uint64_t upper = quotient_digit(&remainder, (uint64_t)dividend >> 32, divisor << shift);
    return upper << 32 | quotient_digit(&remainder, dividend, divisor << shift);
}

uint128 __udivti3(uint128 dividend, uint128 divisor) {
    if (!divisor)
        __device_crash();
    if (!high_of(divisor)) {
        uint64_t word = divisor, high = high_of(dividend) < word ? 0 : high_of(dividend) / word;
        return joined(high,
                      divide_by_word(joined(high_of(dividend) - high * word, dividend), word));
    }
    /* Dividing by the divisor's top 64 bits overestimates by at most one. */
    int excess = bit_length(divisor) - 64;
    uint64_t quotient = divide_by_word(dividend >> 1, __lshrti3(divisor, excess)) >> (excess - 1);
    quotient -= quotient != 0;
    return quotient + (dividend - __multi3(quotient, divisor) >= divisor);
}

uint128 __umodti3(uint128 dividend, uint128 divisor) {
    return dividend - __multi3(__udivti3(dividend, divisor), divisor);
}

int128 __divti3(int128 dividend, int128 divisor) {
    uint128 quotient = __udivti3(magnitude_of(dividend), magnitude_of(divisor));
    return (dividend ^ divisor) < 0 ? -quotient : quotient;
}

int128 __modti3(int128 dividend, int128 divisor) {
    return dividend - __multi3(__divti3(dividend, divisor), divisor);
}

int128 __muloti4(int128 a, int128 b, int *overflowed) {
    uint128 largest = ((uint128)-1 >> 1) + ((a ^ b) < 0);
    *overflowed = b && magnitude_of(a) > __udivti3(largest, magnitude_of(b));
    return __multi3(a, b);
}

static uint64_t to_floating(uint128 magnitude, bool negative, bool is_float) {
    int excess = high_of(magnitude) ? bit_length(magnitude) - 64 : 0;
    uint64_t top = __lshrti3(magnitude, excess);
    bool more = __ashlti3(top, excess) != magnitude;
    return round_binary(top, excess, more, is_float).bits | (negative ? sign_bit(is_float) : 0);
}

double __floatuntidf(uint128 value) {
    return from_bits(to_floating(value, false, false));
}

double __floattidf(int128 value) {
    return from_bits(to_floating(magnitude_of(value), value < 0, false));
}

float __floatuntisf(uint128 value) {
    return float_from_bits(to_floating(value, false, true));
}

float __floattisf(int128 value) {
    return float_from_bits(to_floating(magnitude_of(value), value < 0, true));
}

uint128 __fixunsdfti(double value) {
    struct binary binary = binary_of(value);
    if (binary.exponent < 0)
        return binary.exponent > -64 ? binary.mantissa >> -binary.exponent : 0;
    return __ashlti3(binary.mantissa, binary.exponent);
}

int128 __fixdfti(double value) {
    return value < 0 ? -__fixunsdfti(value) : __fixunsdfti(value);
}

uint128 __fixunssfti(float value) {
    return __fixunsdfti(value);
}

int128 __fixsfti(float value) {
    return __fixdfti(value);
}
