/* The towers of Hanoi */
/* Each peg is a set of discs, with the smallest in the lowest bit. */
static int move_tower(uint32_t *pegs, int discs, int from, int to) {
    if (discs == 0)
        return 0;
    int spare = 3 - from - to, moves = move_tower(pegs, discs - 1, from, spare);
    uint32_t top = pegs[from] & -pegs[from];
    CHECK(top != 0 && (pegs[to] & (top - 1)) == 0);
    pegs[from] -= top;
    pegs[to] += top;
    return moves + 1 + move_tower(pegs, discs - 1, spare, to);
}

void kernel(void) {
    uint32_t pegs[3] = {0, 0, 0};
    int from = random_below(3), to = (from + 1 + random_below(2)) % 3;
    pegs[from] = 1023;
    CHECK(move_tower(pegs, 10, from, to) == 1023 && pegs[to] == 1023);
}
