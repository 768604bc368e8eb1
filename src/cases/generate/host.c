/* The CPU's build of record.c. */
#include <stddef.h>
#include <stdint.h>

typedef uint8_t u8;
typedef uint32_t u32;
typedef uint64_t u64;
typedef int32_t i32;
typedef int64_t i64;

#define GLOBAL
#define INLINE static inline __attribute__((always_inline))

INLINE u64 mul_high(u64 a, u64 b) {
    return (u64)((unsigned __int128)a * b >> 64);
}

#include "record.c"

/* Packs records one after the other, and returns how many words they take. */
size_t generate_block(const u32 *restrict table, u64 first, size_t count, u32 *restrict words,
                      u32 *restrict starts) {
    size_t used = 0;
    for (size_t at = 0; at < count; at++) {
        u32 *record = words + used;
        generate_record(table, first + at, record);
        starts[at] = (u32)used;
        used += 4 + (record[0] + record[1] + 3) / 4;
    }
    return used;
}
