/* Chasing a random cycle through allocated memory */
void kernel(void) {
    uint32_t *next = (uint32_t *)malloc(MEMORY_WORDS * sizeof *next), at = 0, steps = 0;
    CHECK(next != NULL);
    next[0] = 0;
    for (uint32_t i = 1; i < MEMORY_WORDS; i++) {
        uint32_t before = random_below(i);
        next[i] = next[before];
        next[before] = i;
    }
    do
        at = next[at];
    while (++steps < MEMORY_WORDS && at != 0);
    free(next);
    CHECK(at == 0 && steps == MEMORY_WORDS);
}
