/* Calls each function of a list in turn, and digests the state that they leave. */
static u32 run_steps(const step *steps, u32 seed) {
    struct state s = {seed, {0}, {0}, {0}, {0}};
    for (; *steps; steps++) {
        u32 h = s.hash = (s.hash ^ s.hash >> 15) * 0x2c1b3c6du + 1;
        (*steps)(&s, h ^ h >> 16, ROTATE(h, 8u) * 69069, ROTATE(h, 16u) * 40503, ROTATE(h, 24u));
    }
    for (int i = 0; i < 16; i++)
        s.hash = ((s.hash * 31 + s.words[i]) * 31 + (u32)s.halves[i]) * 31 + s.bytes[i];
    return s.hash;
}
