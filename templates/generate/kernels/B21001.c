/* Streaming through static memory */
void kernel(void) {
    uint32_t *words = static_memory(), half = MEMORY_WORDS / 2, factor = random_word() | 1;
    uint32_t first = random_word(), written = 0, read = 0;
    for (uint32_t i = 0; i < half; i++)
        written += words[i] = first ^ i;
    for (uint32_t i = 0; i < half; i++)
        words[half + i] = factor * words[i] + 1;
    for (uint32_t i = 0; i < half; i++)
        read += words[half + i];
    CHECK(read == factor * written + half);
}
