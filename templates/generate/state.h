/* What the generated functions share. */
#ifndef STATE_H
#define STATE_H

#include <stdint.h>

typedef uint8_t u8;
typedef uint32_t u32;
typedef uint64_t u64;
typedef int8_t i8;
typedef int16_t i16;
typedef int32_t i32;
typedef int64_t i64;

#define ROTATE(x, by) ((x) << ((by)&31) | (x) >> (-(by)&31))
#define SMALLER(x, y) ((x) < (y) ? (x) : (y))

struct state {
    u32 hash;
    u32 words[16];
    i16 halves[16];
    u8 bytes[16];
    u32 turns[LOOP_LEVELS]; /* a counter for the loops at each depth */
};

typedef void (*step)(struct state *s, u32 a, u32 b, u32 c, u32 d);

#endif
