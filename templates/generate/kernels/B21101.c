/* Uniform accesses to static memory */
void kernel(void) {
    uint32_t *words = static_memory(), balance = 0;
    memset(words, 0, MEMORY_WORDS * sizeof *words);
    for (uint32_t i = 0; i < MEMORY_WORDS; i++) {
        uint32_t at = random_below(MEMORY_WORDS);
        words[at] += i;
        balance += i * (at + 1);
    }
    for (uint32_t at = 0; at < MEMORY_WORDS; at++)
        balance -= words[at] * (at + 1);
    CHECK(balance == 0);
}
