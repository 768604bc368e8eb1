/* The host's loop over cases. */

typedef struct {
    Launch launch;
    const u8 *image;
    u32 *records;
    const u32 *starts;
    u32 *slots;
    u8 *verdicts;
    u8 *arena;
    u32 dirty; /* kept from one call to the next */
    volatile u32 index;
} Work;

static u32 *slot_of(Work *work, u32 index) {
    return work->slots + (u64)index * work->launch.slot_words;
}

/* Apart from the caller of setjmp, whose variables could not stay in registers. */
static __attribute__((noinline)) void run_until_halted(Work *work, Escape *escape) {
    const Launch launch = work->launch;
    Case c;
    begin_launch(&c, &launch, work->arena, work->image);
    c.escape = escape;
    c.state.dirty = work->dirty;
    for (u32 index = work->index; index < launch.count; work->index = ++index) {
        u32 *slot = slot_of(work, index);
        note_stop(run_case(&c, &launch, work->records + work->starts[index], slot), slot,
                  work->verdicts + index);
    }
    work->dirty = c.state.dirty;
}

void run_cases(Work *work) {
    Escape escape;
    int stop = _setjmp(&escape);
    if (stop) {
        note_stop(stop, slot_of(work, work->index), work->verdicts + work->index);
        work->dirty = ~0u;
        work->index++;
    }
    run_until_halted(work, &escape);
}
