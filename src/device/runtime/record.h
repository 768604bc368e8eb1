/* A case's record, whose format `cases/block.rs` describes. */

#define RECORD_HEADER_WORDS 4
#define RECORD_ARGS_BITS 21
#define RECORD_HAS_EXIT (1u << 29)
#define RECORD_HAS_STDOUT (1u << 30)
#define RECORD_LOOSE_NEWLINES (1u << 31)

INLINE u32 record_args_size(GLOBAL const u32 *record) {
    return record[0] & ((1u << RECORD_ARGS_BITS) - 1);
}

/* Records have one size, or else come after a list of their starts. */
#define record_at(records, record_words, index)                                                    \
    ((records) + ((record_words) ? (u64)(index) * (record_words) : (records)[index]))
