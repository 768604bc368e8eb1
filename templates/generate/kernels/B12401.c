/* The sieve of Eratosthenes on a segment */
void kernel(void) {
    static const int primes_per_thousand[10] = {168, 135, 127, 120, 119, 114, 117, 107, 110, 112};
    char composite[2000] = {0};
    int thousand = random_below(9), low = 1000 * thousand, primes = 0;
    for (int factor = 2; factor * factor < low + 2000; factor += factor == 2 ? 1 : 2) {
        int first = (low + factor - 1) / factor;
        for (int n = (first > factor ? first : factor) * factor; n < low + 2000; n += factor)
            composite[n - low] = 1;
    }
    for (int i = low ? 0 : 2; i < 2000; i++)
        primes += !composite[i];
    CHECK(primes == primes_per_thousand[thousand] + primes_per_thousand[thousand + 1]);
}
