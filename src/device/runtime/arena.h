/* The stack, the heap and operations on ranges, over either kind of memory. */

/* A leaf function may use this much below the stack pointer without moving it. */
#define RED_ZONE 128
/* What the native build has, less room for its arguments and the C library's own frames. */
#define NATIVE_STACK ((8 << 20) - (64 << 10))
/* A return address and six saved registers, aligned. */
#define NATIVE_FRAME 64u

INLINE u64 stack_pointer(Case *c) {
    return ARENA_BASE + c->state.stack;
}

PRIMITIVE void set_stack_pointer(Case *c, u64 address) {
    u64 used = ARENA_BASE + ARENA_SIZE(c) - address;
    u32 may_overflow_natively = ARENA_SIZE(c) > NATIVE_STACK / 8;
    if (may_overflow_natively && used + c->state.unseen_stack > NATIVE_STACK)
        halt(c, STOP_TRAPPED);
    if (used > ARENA_SIZE(c) - RED_ZONE - c->state.heap_end)
        halt(c, used > NATIVE_STACK ? STOP_TRAPPED : STOP_OUTGREW_ARENA);
    c->state.stack = address;
}

INLINE u32 frame_offset(Case *c, u32 offset, u32 size) {
    return (c->state.stack + offset) & (ARENA_SIZE(c) - size);
}

INLINE void save_in_frame(Case *c, u32 offset, u32 size, u64 bits) {
    mark_written(c, frame_offset(c, offset, size));
    arena_write(c, frame_offset(c, offset, size), size, bits);
}

INLINE u64 saved_in_frame(Case *c, u32 offset, u32 size) {
    return arena_read(c, frame_offset(c, offset, size), size);
}

INLINE u32 unseen_frame(u32 size) {
    return size < NATIVE_FRAME ? NATIVE_FRAME - size : 0;
}

INLINE void push_frame(Case *c, u32 size, u32 site) {
    c->state.unseen_stack += unseen_frame(size);
    set_stack_pointer(c, stack_pointer(c) - size);
    save_in_frame(c, 0, 4, site);
}

INLINE void pop_frame(Case *c, u32 size) {
    c->state.unseen_stack -= unseen_frame(size);
    c->state.stack += size;
}

PRIMITIVE u64 device_heap_grow(Case *c, u64 size) {
    u32 end = c->state.heap_end;
    if (size > ARENA_SIZE(c) || end + size + RED_ZONE > frame_offset(c, -1u, 1))
        halt(c, STOP_OUTGREW_ARENA);
    else if (size) {
        /* The stack may have been here. */
        if (c->state.dirty & chunks_of(c, end, size))
            arena_fill(c, end, 0, size);
        c->state.heap_end += size;
    }
    return ARENA_BASE + end;
}

/* True when the range may be written. */
INLINE u32 claim_range(Case *c, u64 address, u64 size) {
    if (size == 0)
        return 0;
    if (!lies_within(address, size, ARENA_BASE, ARENA_SIZE(c))) {
        halt(c, STOP_FAULTED);
        return 0;
    }
    c->state.dirty |= chunks_of(c, address, size);
    spend_fuel(c, size / 16);
    return 1;
}

PRIMITIVE void copy_memory(Case *c, u64 to, u64 from, u64 size) {
    if (!claim_range(c, to, size))
        return;
    if (lies_within(from, size, ARENA_BASE, ARENA_SIZE(c)) ||
        lies_within(from, size, CONSTANTS_BASE, CONSTANTS_SIZE))
        arena_copy(c, to, from, size);
    else
        halt(c, STOP_FAULTED);
}

PRIMITIVE void fill_memory(Case *c, u64 to, u32 byte, u64 size) {
    if (claim_range(c, to, size))
        arena_fill(c, to, byte, size);
}
