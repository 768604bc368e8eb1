/* Bell-shaped accesses around four places in static memory */
void kernel(void) {
    uint32_t *words = static_memory(), region = MEMORY_WORDS / 4, balance = 0;
    memset(words, 0, MEMORY_WORDS * sizeof *words);
    for (uint32_t i = 0; i < MEMORY_WORDS / 2; i++) {
        uint32_t at = i % 4 * region;
        for (int term = 0; term < 4; term++)
            at += random_below(region / 4);
        words[at]++;
        balance += at + 1;
    }
    for (uint32_t at = 0; at < MEMORY_WORDS; at++)
        balance -= words[at] * (at + 1);
    CHECK(balance == 0);
}
