/* Runs the case in one record.

   A build that CAPTURES writes a slot for each case: how it stopped, the size of its output, and
   as much of that as fits. The other build checks the case against its record, or against the
   slot that the reference program wrote. */

#define SLOT_HEADER_WORDS 2

/* As `Launch` in `device/launch.rs`. */
typedef struct {
    u32 count;
    u32 record_words; /* of each record, or 0 when a list of their starts precedes them */
    u32 slot_words;   /* 0 when there are no slots */
    u32 arena_size;
    u32 fuel;
    u32 default_exit;
    u32 shared_files_size;
    u32 thread_count;
    u32 is_ordered;    /* the cases are taken in the order of `group.cl` */
    u32 spacing_shift; /* only one thread in two to this power works */
} Launch;

INLINE void begin_launch(Case *c, const Launch *launch, ARENA_SPACE u8 *arena,
                         GLOBAL const u8 *image) {
    c->arena = arena;
    c->arena_size = launch->arena_size;
    c->chunk_shift = trailing_zeros32(launch->arena_size / CHUNK_COUNT);
    c->image = image;
    c->shared_files_size = launch->shared_files_size;
    c->state.dirty = ~0u;
}

/* Copies the arguments to after the globals, and builds argv behind them. Returns argc, or 0 when
   they do not fit. */
INLINE u32 place_arguments(Case *c, GLOBAL const u32 *words, u32 size, u32 argv) {
    const u32 text = GLOBALS_SIZE + 8, limit = ARENA_SIZE(c) - RED_ZONE - 32;
    if (argv > limit)
        return 0;
    arena_write(c, GLOBALS_SIZE, 8, PROGRAM_NAME_BITS);
    arena_write(c, argv, 8, ARENA_BASE + GLOBALS_SIZE);
    u32 next = argv + 8, start = text;
    for (u32 at = 0; at < size; at += 4) {
        u32 wanted = size - at < 4 ? (1u << 8 * (size - at)) - 1 : ~0u;
        u32 word = words[at / 4] & wanted;
        arena_write(c, text + at, 4, word);
        u32 ends = ~(((word & 0x7f7f7f7f) + 0x7f7f7f7f) | word) & 0x80808080 & wanted;
        for (; ends; ends &= ends - 1) {
            if (next <= limit)
                arena_write(c, next, 8, ARENA_BASE + start);
            next += 8;
            start = text + at + trailing_zeros32(ends) / 8 + 1;
        }
    }
    u32 fits = next <= limit;
    c->state.heap_end = ((fits ? next : limit) + 8 + 15) & ~15u;
    mark_range(c, GLOBALS_SIZE, c->state.heap_end - GLOBALS_SIZE);
    return fits ? (next - argv) / 8 : 0;
}

/* Returns how the case stopped, with its exit status. The caller has set the output up. */
INLINE u32 run_program(Case *c, const Launch *launch, GLOBAL const u32 *record) {
    reset_arena(c);
    State fresh = {0};
    fresh.stack = ARENA_SIZE(c);
    fresh.fuel = launch->fuel;
    c->state = fresh;

    u32 args_size = record_args_size(record);
    c->input = (GLOBAL const u8 *)(record + RECORD_HEADER_WORDS) + args_size;
    c->input_size = record[1];
    c->files = c->input + record[1] + record[2];
    c->files_size = record[3];

    u32 argv = (GLOBALS_SIZE + 8 + args_size + 7) & ~7u;
    u32 argc = place_arguments(c, record + RECORD_HEADER_WORDS, args_size, argv);
    if (argc == 0)
        return STOP_OUTGREW_ARENA;
    device_exit(c, start_program(c, argc, ARENA_BASE + argv));
    return c->state.stop;
}

#if CAPTURES
INLINE u32 run_case(Case *c, const Launch *launch, GLOBAL u32 *record, GLOBAL u32 *slot) {
    c->output = (GLOBAL u8 *)(slot + SLOT_HEADER_WORDS);
    c->output_size = (launch->slot_words - SLOT_HEADER_WORDS) * 4;
    u32 stop = run_program(c, launch, record);
    slot[1] = c->state.output_count;
    return (u8)stop == STOP_EXITED && c->state.output_count > c->output_size ? STOP_OUTPUT_TOO_LONG
                                                                             : stop;
}
#else
INLINE u32 run_case(Case *c, const Launch *launch, GLOBAL u32 *record, GLOBAL u32 *slot) {
    u32 flags = record[0], exit_status = launch->default_exit;
    u32 has_output = flags & RECORD_HAS_STDOUT;
    c->output = (GLOBAL u8 *)(record + RECORD_HEADER_WORDS) + record_args_size(record) + record[1];
    c->output_size = record[2];
    c->loose_newlines = has_output && flags & RECORD_LOOSE_NEWLINES;
    if (launch->slot_words && !(has_output && flags & RECORD_HAS_EXIT)) {
        if ((u8)slot[0] != STOP_EXITED)
            return slot[0];
        exit_status = slot[0] >> 8;
        if (!has_output) {
            has_output = 1;
            c->output = (GLOBAL u8 *)(slot + SLOT_HEADER_WORDS);
            c->output_size = slot[1];
        }
    }
    if (flags & RECORD_HAS_EXIT)
        exit_status = (u8)(flags >> RECORD_ARGS_BITS);

    u32 stop = run_program(c, launch, record);
    if ((u8)stop != STOP_EXITED)
        return stop;
    return stop >> 8 == exit_status && (!has_output || output_matches(c)) ? STOP_PASSED
                                                                          : STOP_WRONG;
}
#endif

INLINE void note_stop(u32 stop, GLOBAL u32 *slot, GLOBAL u8 *verdict) {
    if (CAPTURES)
        *slot = stop;
    else
        *verdict = stop;
}
