/* Picks the kernel that is furthest behind its share. */
static int select_kernel(void) {
    static int64_t credit[KERNELS];
    int64_t total = 0;
    int best = 0;
    for (int i = 0; i < KERNELS; i++) {
        total += weights[i];
        credit[i] += weights[i];
        if (credit[i] > credit[best])
            best = i;
    }
    credit[best] -= total;
    return best;
}
