/* Each thread takes the next case until none is left, so that it sets its arena up only once. */

__kernel void run_cases(Launch launch, __global const u8 *restrict image,
                        __global u32 *restrict records, __global u32 *restrict slots,
                        __global u8 *restrict verdicts, __global u32 *counters,
                        __global u8 *restrict slab, __global const u32 *restrict order) {
    u32 thread = get_global_id(0) >> launch.spacing_shift;
    if (thread >= launch.thread_count || thread << launch.spacing_shift != get_global_id(0))
        return;
#ifdef FIXED_ARENA_SIZE
    u64 units[FIXED_ARENA_SIZE / 8];
    ARENA_SPACE u8 *arena = (ARENA_SPACE u8 *)units;
#else
    u32 lane = thread % ARENA_LANES;
    ARENA_SPACE u8 *arena = slab + (u64)(thread - lane) * launch.arena_size + lane * 8;
#endif
    Case c;
    begin_launch(&c, &launch, arena, image);
    __global u32 *next_case = counters + (CAPTURES ? COUNTER_NEXT_CAPTURED : COUNTER_NEXT_CHECKED);
    for (u32 turn; (turn = atomic_inc(next_case)) < launch.count;) {
        u32 index = launch.is_ordered ? order[turn] : turn;
        __global u32 *record = record_at(records, launch.record_words, index);
        __global u32 *slot = slots + (u64)index * launch.slot_words;
        u32 stop = run_case(&c, &launch, record, slot);
        note_stop(stop, slot, verdicts + index);
        if (!CAPTURES && stop != STOP_PASSED)
            counters[COUNTER_HAS_SUSPECTS] = 1;
    }
}
