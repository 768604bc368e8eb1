/* Memory for the host, where a check is a branch that is never taken. Any alignment works, so an
   access may reach seven bytes past the arena or past a chunk; the arena has room for that. */

#define SPILL 8

typedef u16 __attribute__((aligned(1))) any_u16;
typedef u32 __attribute__((aligned(1))) any_u32;
typedef u64 __attribute__((aligned(1))) any_u64;

INLINE u64 read_bytes(const u8 *at, u32 size) {
    return size == 1   ? *at
           : size == 2 ? *(const any_u16 *)at
           : size == 4 ? *(const any_u32 *)at
                       : *(const any_u64 *)at;
}

INLINE u64 constant_read(Case *c, u64 offset, u32 size) {
    return read_bytes(c->image + offset, size);
}

INLINE u64 arena_read(Case *c, u64 offset, u32 size) {
    return read_bytes(c->arena + offset, size);
}

INLINE void arena_write(Case *c, u64 offset, u32 size, u64 bits) {
    __builtin_memcpy(c->arena + offset, &bits, size);
}

/* Only the tuned build has guesses at the region. A wrong one faults. */
INLINE u64 load(Case *c, u64 address, u32 size, u32 alignment, u32 region) {
    u64 in_arena = address - ARENA_BASE, in_constants = address - CONSTANTS_BASE;
    if (region == IN_ARENA)
        fault_if(c, in_arena >= ARENA_SIZE(c));
    if (region != IN_CONSTANTS && __builtin_expect(in_arena < ARENA_SIZE(c), 1))
        return arena_read(c, in_arena, size);
    fault_if(c, in_constants >= CONSTANTS_SIZE);
    return constant_read(c, in_constants, size);
}

INLINE void store(Case *c, u64 address, u32 size, u32 alignment, u64 bits) {
    u64 offset = address - ARENA_BASE;
    fault_if(c, offset >= ARENA_SIZE(c));
    mark_written(c, offset);
    arena_write(c, offset, size, bits);
}

/* These two take ranges that are known to be valid. */
INLINE void arena_copy(Case *c, u32 to, u64 from, u32 size) {
    const u8 *source =
        from >= ARENA_BASE ? c->arena + (u32)from : c->image + (from - CONSTANTS_BASE);
    __builtin_memmove(c->arena + to, source, size);
}

INLINE void arena_fill(Case *c, u32 to, u8 byte, u32 size) {
    __builtin_memset(c->arena + to, byte, size);
}

/* Each run of written chunks is restored at once. */
INLINE void reset_arena(Case *c) {
    for (u64 dirty = TRACKS_WRITES ? c->state.dirty : ~0u; dirty;) {
        u64 past_run = dirty + (dirty & -dirty);
        u32 start = __builtin_ctzl(dirty) << CHUNK_SHIFT(c);
        u32 end = (__builtin_ctzl(past_run) << CHUNK_SHIFT(c)) + SPILL;
        u32 data_end = end < DATA_SIZE ? end : DATA_SIZE;
        if (start < data_end) {
            __builtin_memcpy(c->arena + start, c->image + CONSTANTS_SIZE + start, data_end - start);
            start = data_end;
        }
        __builtin_memset(c->arena + start, 0, end - start);
        dirty &= past_run;
    }
    c->state.dirty = 0;
}
