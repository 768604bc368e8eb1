/* The extended Euclidean algorithm */
void kernel(void) {
    for (int pair = 0; pair < 40; pair++) {
        int64_t m = random_below(1u << 30) + 1, n = random_below(1u << 30) + 1;
        int64_t divisor = m, rest = n, factor = 1, next_factor = 0;
        while (rest != 0) {
            int64_t quotient = divisor / rest;
            int64_t smaller = divisor - quotient * rest, later = factor - quotient * next_factor;
            divisor = rest;
            rest = smaller;
            factor = next_factor;
            next_factor = later;
        }
        CHECK(m % divisor == 0 && n % divisor == 0 && (factor * m - divisor) % n == 0);
    }
}
