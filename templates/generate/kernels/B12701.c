/* Binomial coefficients by recursion */
static uint32_t count_subsets(uint32_t n, uint32_t k) {
    return k == 0 || k == n ? 1 : count_subsets(n - 1, k - 1) + count_subsets(n - 1, k);
}

void kernel(void) {
    uint32_t n = 12 + random_below(2), k = 5 + random_below(3), product = 1;
    for (uint32_t i = 1; i <= k; i++)
        product = product * (n - k + i) / i;
    CHECK(count_subsets(n, k) == product);
}
