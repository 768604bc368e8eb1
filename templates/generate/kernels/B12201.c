/* Counting bits in parallel and one by one */
void kernel(void) {
    for (int i = 0; i < 200; i++) {
        uint32_t word = random_word(), sums = word, singly = 0;
        sums = (sums & 0x55555555) + (sums >> 1 & 0x55555555);
        sums = (sums & 0x33333333) + (sums >> 2 & 0x33333333);
        sums = (sums & 0x0f0f0f0f) + (sums >> 4 & 0x0f0f0f0f);
        for (; word; word >>= 1)
            singly += word & 1;
        CHECK(sums % 255 == singly);
    }
}
