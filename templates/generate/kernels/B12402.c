/* Modular powers, checked by Fermat's little theorem */
void kernel(void) {
    static const uint32_t primes[4] = {998244353, 1000000007, 2147483647, 4294967291u};
    for (int trial = 0; trial < 20; trial++) {
        uint32_t prime = primes[random_below(4)], witness = 2 + random_below(prime - 2);
        uint64_t base = witness, power = 1;
        for (uint32_t exponent = prime - 2; exponent; exponent >>= 1) {
            if (exponent & 1)
                power = power * base % prime;
            base = base * base % prime;
        }
        CHECK(power * witness % prime == 1);
    }
}
