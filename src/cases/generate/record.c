/* Makes the record of a generated case from its index. This text is both OpenCL C 1.2 and C.
   Whoever includes it defines GLOBAL, INLINE, u8, u32, u64, i32, i64 and mul_high.
   table.rs writes the table, and ../block.rs describes the record. */

/* Words of the table's head. A divisor is four words: its value and its reciprocal. */
#define GENERATE_PARTS 0
#define GENERATE_ARGS_PARTS 1
#define GENERATE_SHUFFLE_SHIFT 2 /* 0 when the combinations come in order */
#define GENERATE_SEED 4
#define GENERATE_SHUFFLE_MASK 6
#define GENERATE_COMBINATIONS 8 /* a divisor, in which 0 stands for 2^64 */
#define GENERATE_HEAD_WORDS 12

/* Words of a part. A part makes one choice and writes the text for it. */
#define GENERATE_FLAGS 0
#define GENERATE_AFTER 1 /* up to four bytes that follow the text */
#define GENERATE_AFTER_SIZE 2
#define GENERATE_DATA 3    /* where the table has the rest; for a number, its decimals */
#define GENERATE_CHOICE 4  /* a divisor: the stride if counted, the number of choices if drawn */
#define GENERATE_FROM 8    /* of a number */
#define GENERATE_STEP 10   /* of a number */
#define GENERATE_SCALE 12  /* of a number: the divisor 10^decimals */
#define GENERATE_LETTERS 8 /* of a string: how many the alphabet has */
#define GENERATE_SHORTEST 9
#define GENERATE_COUNTED_LETTERS 10
#define GENERATE_POWERS 11 /* where the table has the divisors letters^0, letters^1, ... */
#define GENERATE_PART_WORDS 16

#define GENERATE_IS_COUNTED 1u
#define GENERATE_IS_DRAWN 2u
#define GENERATE_IS_NUMBER 4u
#define GENERATE_IS_SIGNED 8u
#define GENERATE_IS_LIST 16u
#define GENERATE_IS_STRING 32u
#define GENERATE_IS_SMALL 64u /* a whole number of at most four digits */

#define GENERATE_U64(high, low) ((u64)(high) << 32 | (u64)(low))
#define GENERATE_GOLDEN GENERATE_U64(0x9E3779B9u, 0x7F4A7C15u)
#define GENERATE_ODD_A GENERATE_U64(0xBF58476Du, 0x1CE4E5B9u)
#define GENERATE_ODD_B GENERATE_U64(0x94D049BBu, 0x133111EBu)

typedef struct {
    GLOBAL u32 *body;
    u32 size;    /* in bytes */
    u32 pending; /* the bytes of the last word, while it is not full */
} generate_writer;

INLINE u64 generate_load(GLOBAL const u32 *words) {
    return GENERATE_U64(words[1], words[0]);
}

/* Returns the quotient and leaves the remainder. The estimate is at most one short. */
INLINE u64 generate_divide(u64 *rest, GLOBAL const u32 *divisor) {
    u64 value = generate_load(divisor);
    u64 quotient = mul_high(*rest, generate_load(divisor + 2));
    u64 remainder = *rest - quotient * value;
    u32 is_short = remainder >= value;
    *rest = is_short ? remainder - value : remainder;
    return quotient + is_short;
}

INLINE u64 generate_hash(u64 x) {
    x = (x ^ x >> 30) * GENERATE_ODD_A;
    x = (x ^ x >> 27) * GENERATE_ODD_B;
    return x ^ x >> 31;
}

/* Each pass over the combinations takes them in an order of its own. Every step is a bijection on
   the bits of the mask, and repeating them until the value is a combination keeps it one. */
INLINE u64 generate_shuffle(GLOBAL const u32 *table, u64 index) {
    u64 last = generate_load(table + GENERATE_COMBINATIONS) - 1;
    u64 mask = generate_load(table + GENERATE_SHUFFLE_MASK);
    u64 key = generate_load(table + GENERATE_SEED);
    u32 shift = table[GENERATE_SHUFFLE_SHIFT];
    if (index > last)
        key = generate_hash(key + generate_divide(&index, table + GENERATE_COMBINATIONS));
    do {
        index = (index + key) * GENERATE_GOLDEN & mask;
        index = ((index ^ index >> shift) + (key >> 21)) * GENERATE_ODD_A & mask;
        index = ((index ^ index >> shift) + (key >> 42)) * GENERATE_ODD_B & mask;
        index ^= index >> shift;
    } while (index > last);
    return index;
}

/* Appends up to four bytes. Those of `bytes` beyond `count` are zero. A GPU stores whole words,
   and a CPU is faster with an unaligned store that the next one partly overwrites. */
INLINE void generate_put(generate_writer *writer, u32 bytes, u32 count) {
#if defined(__OPENCL_VERSION__) || defined(__OPENCL_C_VERSION__)
    u32 held = writer->size & 3;
    u64 joined = (u64)bytes << 8 * held | writer->pending;
    u32 is_full = held + count >= 4;
    if (is_full)
        writer->body[writer->size >> 2] = (u32)joined;
    writer->pending = (u32)(is_full ? joined >> 32 : joined);
#else
    __builtin_memcpy((u8 *)writer->body + writer->size, &bytes, 4);
#endif
    writer->size += count;
}

/* These three write a value with zeros in front up to `width`. This one is for 4 digits. */
INLINE void generate_four_digits(generate_writer *writer, u32 value, i32 width) {
    u32 hundreds = value * 5243 >> 19;
    u32 pairs = hundreds | (value - hundreds * 100) << 16;
    u32 tens = pairs * 103 >> 10 & 0x000F000F;
    u32 text = tens | (pairs - tens * 10) << 8 | 0x30303030;
    i32 count = 1 + (value >= 10) + (value >= 100) + (value >= 1000);
    count = width > 4 ? 4 : width > count ? width : count;
    generate_put(writer, text >> 8 * (4 - count), count);
}

INLINE void generate_eight_digits(generate_writer *writer, u32 value, i32 width) {
    if (value >= 10000 || width > 4) {
        u32 high = (u32)((u64)value * 109951163u >> 40);
        generate_four_digits(writer, high, width - 4);
        value -= high * 10000;
        width = 4;
    }
    generate_four_digits(writer, value, width);
}

INLINE void generate_digits(generate_writer *writer, u64 value, i32 width) {
    u32 low = (u32)value;
    if (value >= 100000000 || width > 8) {
        u32 middle = (u32)((u64)low * 1441151881u >> 57);
        low -= middle * 100000000u;
        if (value >> 32 || width > 16) {
            u64 reciprocal = GENERATE_U64(0xABCC7711u, 0x8461CEFDu); /* 2^90 / 10^8 */
            u64 high = mul_high(value, reciprocal) >> 26;
            u32 top = (u32)(mul_high(high, reciprocal) >> 26);
            low = (u32)value - (u32)high * 100000000u;
            middle = (u32)high - top * 100000000u;
            if (top || width > 16) {
                generate_four_digits(writer, top, width - 16);
                width = 16;
            }
        }
        generate_eight_digits(writer, middle, width - 8);
        width = 8;
    }
    generate_eight_digits(writer, low, width);
}

INLINE void generate_number(generate_writer *writer, GLOBAL const u32 *part, u64 choice) {
    u64 value = generate_load(part + GENERATE_FROM) + choice * generate_load(part + GENERATE_STEP);
    if (part[GENERATE_FLAGS] & GENERATE_IS_SIGNED) {
        u32 is_negative = (u32)(value >> 63);
        generate_put(writer, is_negative * '-', is_negative);
        value = (value ^ (0 - (u64)is_negative)) + is_negative;
    }
    i32 decimals = part[GENERATE_DATA];
    if (part[GENERATE_FLAGS] & GENERATE_IS_SMALL) {
        generate_four_digits(writer, (u32)value, 0);
        return;
    }
    if (decimals) {
        generate_digits(writer, generate_divide(&value, part + GENERATE_SCALE), 1);
        generate_put(writer, '.', 1);
    }
    generate_digits(writer, value, decimals);
}

/* An entry is where its text is in the table, and its size. */
INLINE void generate_text(generate_writer *writer, GLOBAL const u32 *table,
                          GLOBAL const u32 *entry) {
    GLOBAL const u32 *text = table + entry[0];
    u32 size = entry[1];
    for (; size > 4; size -= 4)
        generate_put(writer, *text++, 4);
    generate_put(writer, *text, size);
}

/* The choice settles the length and the first letters. Any further letters are drawn. */
INLINE void generate_string(generate_writer *writer, GLOBAL const u32 *table,
                            GLOBAL const u32 *part, u64 choice, u64 random) {
    GLOBAL const u32 *alphabet = table + part[GENERATE_DATA];
    GLOBAL const u32 *powers = table + part[GENERATE_POWERS];
    u32 counted = part[GENERATE_COUNTED_LETTERS];
    u32 length = part[GENERATE_SHORTEST];
    for (; length < counted && choice >= generate_load(powers + 4 * length); length++)
        choice -= generate_load(powers + 4 * length);
    if (length < counted)
        counted = length;
    else
        length += (u32)generate_divide(&choice, powers + 4 * counted);
    u32 bits = 0;
    for (u32 at = 0; at < length; at++) {
        u32 letter;
        if (at < counted) {
            letter = (u32)generate_divide(&choice, powers + 4 * (counted - 1 - at));
        } else {
            if ((at - counted) & 1) {
                bits = (u32)(random >> 32);
            } else {
                random = generate_hash(random + GENERATE_GOLDEN);
                bits = (u32)random;
            }
            letter = (u32)((u64)bits * part[GENERATE_LETTERS] >> 32);
        }
        generate_put(writer, alphabet[2 * letter], alphabet[2 * letter + 1]);
    }
}

INLINE void generate_record(GLOBAL const u32 *table, u64 index, GLOBAL u32 *record) {
    generate_writer writer;
    writer.body = record + 4;
    writer.size = writer.pending = 0;
    u64 combination = index, random = 0;
    if (table[GENERATE_SHUFFLE_SHIFT]) {
        combination = generate_shuffle(table, index);
        random = generate_hash(index * GENERATE_GOLDEN ^ generate_load(table + GENERATE_SEED));
    }
    u32 parts = table[GENERATE_PARTS], args_parts = table[GENERATE_ARGS_PARTS], args_size = 0;
    GLOBAL const u32 *part = table + GENERATE_HEAD_WORDS;
    for (u32 at = 0; at < parts; at++, part += GENERATE_PART_WORDS) {
        u32 flags = part[GENERATE_FLAGS];
        u64 choice = 0;
        random += GENERATE_ODD_A;
        if (flags & GENERATE_IS_COUNTED) {
            choice = generate_divide(&combination, part + GENERATE_CHOICE);
        } else if (flags & GENERATE_IS_DRAWN) {
            u64 choices = generate_load(part + GENERATE_CHOICE);
            choice = generate_hash(random);
            choice = choices ? mul_high(choice, choices) : choice;
        }
        if (flags & GENERATE_IS_NUMBER)
            generate_number(&writer, part, choice);
        else if (flags & GENERATE_IS_LIST)
            generate_text(&writer, table, table + part[GENERATE_DATA] + 2 * (u32)choice);
        else if (flags & GENERATE_IS_STRING)
            generate_string(&writer, table, part, choice, random);
        generate_put(&writer, part[GENERATE_AFTER], part[GENERATE_AFTER_SIZE]);
        args_size = at < args_parts ? writer.size : args_size;
    }
    record[0] = args_size;
    record[1] = writer.size - args_size;
    record[2] = record[3] = 0;
    generate_put(&writer, 0, -writer.size & 3);
}
