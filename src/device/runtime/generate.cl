__kernel void generate_cases(__global const u32 *restrict table, u64 first, u32 count,
                             u32 record_words, __global u32 *restrict records) {
    u32 index = get_global_id(0);
    if (index < count)
        generate_record(table, first + index, records + (u64)index * record_words);
}
