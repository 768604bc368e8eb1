/* Allocating, filling and freeing blocks at random */
void kernel(void) {
    uint32_t *blocks[16] = {NULL}, sizes[16] = {0};
    for (uint32_t turn = 0; turn < 80; turn++) {
        uint32_t slot = turn < 64 ? random_below(16) : turn - 64;
        for (uint32_t i = 0; i < sizes[slot]; i++)
            CHECK(blocks[slot][i] == (sizes[slot] ^ i) + slot);
        free(blocks[slot]);
        if (turn >= 64)
            continue;
        sizes[slot] = 1 + random_below(MEMORY_WORDS / 16);
        blocks[slot] = (uint32_t *)malloc(sizes[slot] * sizeof(uint32_t));
        CHECK(blocks[slot] != NULL);
        for (uint32_t i = 0; i < sizes[slot]; i++)
            blocks[slot][i] = (sizes[slot] ^ i) + slot;
    }
}
