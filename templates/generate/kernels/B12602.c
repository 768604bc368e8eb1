/* Run-length coding, there and back */
void kernel(void) {
    uint8_t plain[768], packed[1536];
    int size = 0, at = 0;
    for (int i = 0; i < 768; i++)
        plain[i] = i > 0 && random_below(5) ? plain[i - 1] : (uint8_t)random_word();
    for (int i = 0, run; i < 768; i += run) {
        for (run = 1; run < 255 && i + run < 768 && plain[i + run] == plain[i];)
            run++;
        packed[size++] = (uint8_t)run;
        packed[size++] = plain[i];
    }
    for (int i = 0; i < size; i += 2)
        for (int left = packed[i]; left > 0; left--)
            CHECK(at < 768 && plain[at++] == packed[i + 1]);
    CHECK(at == 768);
}
