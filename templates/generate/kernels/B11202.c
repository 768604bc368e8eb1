/* Substring search with a skip table */
void kernel(void) {
    uint8_t text[1024], skip[4];
    for (int i = 0; i < 1024; i++)
        text[i] = (uint8_t)random_below(4);
    const uint8_t *pattern = text + random_below(1000);
    memset(skip, 4, sizeof skip);
    for (int i = 0; i < 3; i++)
        skip[pattern[i]] = (uint8_t)(3 - i);
    int skipping = 0, stepping = 0;
    for (int at = 0; at <= 1020; at += skip[text[at + 3]])
        skipping += memcmp(text + at, pattern, 4) == 0;
    for (int at = 0; at <= 1020; at++)
        stepping += memcmp(text + at, pattern, 4) == 0;
    CHECK(skipping == stepping && skipping > 0);
}
