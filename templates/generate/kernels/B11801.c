/* Eight queens, given the first */
static int place_queens(uint32_t columns, uint32_t rising, uint32_t falling) {
    int solutions = columns == 255;
    for (uint32_t safe = 255 & ~(columns | rising | falling); safe; safe &= safe - 1) {
        uint32_t queen = safe & -safe;
        solutions += place_queens(columns | queen, (rising | queen) << 1, (falling | queen) >> 1);
    }
    return solutions;
}

void kernel(void) {
    static const int solutions[8] = {4, 8, 16, 18, 18, 16, 8, 4};
    uint32_t column = random_below(8), queen = 1u << column;
    CHECK(place_queens(queen, queen << 1, queen >> 1) == solutions[column]);
}
