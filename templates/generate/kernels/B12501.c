/* The area of a circle by stratified sampling */
void kernel(void) {
    int inside = 0;
    for (uint32_t cell = 0; cell < 1024; cell++) {
        uint32_t x = cell % 32 * 1024 + random_below(1024);
        uint32_t y = cell / 32 * 1024 + random_below(1024);
        inside += x * x + y * y < 1u << 30;
    }
    /* The arc crosses 63 cells, and 770 lie wholly inside it. */
    CHECK(inside >= 770 && inside <= 833);
}
