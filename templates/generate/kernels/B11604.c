/* A hash table with linear probing */
void kernel(void) {
    uint32_t slots[512] = {0}, first = random_below(1u << 30) + 1, stride = random_below(999) + 1;
    for (uint32_t i = 0; i < 300; i++) {
        uint32_t key = first + 2 * i * stride, at = (key ^ key >> 7) * 2654435761u >> 23;
        while (slots[at])
            at = (at + 1) % 512;
        slots[at] = key;
    }
    for (uint32_t i = 0; i < 600; i++) {
        uint32_t key = first + i * stride, at = (key ^ key >> 7) * 2654435761u >> 23;
        while (slots[at] && slots[at] != key)
            at = (at + 1) % 512;
        CHECK((slots[at] == key) == (i % 2 == 0));
    }
}
