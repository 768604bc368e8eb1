/* A counting sort that puts similar cases next to each other, so that the threads which run in
   step take the same paths. `work` holds the order, each case's bucket, its rank in that bucket,
   and then the buckets' sizes. */

/* `arguments` has a bit for each argument whose text counts. Near sizes get near buckets, the
   largest first, so that a launch ends with its short cases. */
__kernel void bucket_cases(__global const u32 *restrict records, __global u32 *work, u32 count,
                           u32 record_words, u32 arguments, u32 uses_size) {
    u32 index = get_global_id(0);
    if (index >= count)
        return;
    __global const u32 *record = record_at(records, record_words, index);
    __global const u8 *text = (__global const u8 *)(record + RECORD_HEADER_WORDS);
    u32 hash = 0, size = record[1];
    for (u32 at = 0, end = record_args_size(record); at < end; at++) {
        u32 byte = text[at];
        hash = arguments & 1 ? (hash + byte + 1) * 0x9e3779b1u : hash;
        size += byte == 0;
        arguments >>= byte == 0;
    }
    u32 bucket = ~((hash >> 16) + size * uses_size) % BUCKET_COUNT;
    work[count + index] = bucket;
    work[2 * count + index] = atomic_inc(work + 3 * count + bucket);
}

/* Turns the sizes into starts, in one work-group. */
__kernel void place_buckets(__global u32 *work, u32 count) {
    __local u32 totals[HELPER_WORK_GROUP];
    const u32 thread = get_local_id(0), share = BUCKET_COUNT / HELPER_WORK_GROUP;
    __global u32 *sizes = work + 3 * count + thread * share;
    u32 total = 0;
    for (u32 at = 0; at < share; at++)
        total += sizes[at];
    totals[thread] = total;
    barrier(CLK_LOCAL_MEM_FENCE);
    u32 start = 0;
    for (u32 earlier = 0; earlier < thread; earlier++)
        start += totals[earlier];
    for (u32 at = 0; at < share; at++) {
        u32 size = sizes[at];
        sizes[at] = start;
        start += size;
    }
}

__kernel void order_cases(__global u32 *work, u32 count) {
    u32 index = get_global_id(0);
    if (index < count)
        work[work[3 * count + work[count + index]] + work[2 * count + index]] = index;
}
