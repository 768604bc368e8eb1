/* Long multiplication of 1,536-bit numbers */
void kernel(void) {
    uint32_t digits[3][96] = {{0}};
    for (int i = 0; i < 96; i++)
        digits[i % 2][i / 2] = random_word();
    for (int i = 0; i < 48; i++) {
        uint64_t carry = 0;
        for (int j = 0; j < 48; j++, carry >>= 32) {
            carry += (uint64_t)digits[0][i] * digits[1][j] + digits[2][i + j];
            digits[2][i + j] = (uint32_t)carry;
        }
        digits[2][i + 48] = (uint32_t)carry;
    }
    uint64_t residue[3] = {0, 0, 0};
    for (int number = 0; number < 3; number++)
        for (int i = 95; i >= 0; i--)
            residue[number] = (residue[number] << 32 | digits[number][i]) % 1000000007;
    CHECK(residue[0] * residue[1] % 1000000007 == residue[2]);
}
