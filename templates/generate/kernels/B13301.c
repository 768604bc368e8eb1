/* The Walsh-Hadamard transform, applied twice */
void kernel(void) {
    float signal[256], data[256];
    for (int i = 0; i < 256; i++)
        data[i] = signal[i] = (float)random_below(1024) / 8;
    for (int stage = 0; stage < 16; stage++) {
        for (int half = 1 << stage % 8, start = 0; start < 256; start += 2 * half) {
            for (int i = start; i < start + half; i++) {
                float sum = data[i] + data[i + half];
                data[i + half] = data[i] - data[i + half];
                data[i] = sum;
            }
        }
    }
    for (int i = 0; i < 256; i++)
        CHECK(fabsf(data[i] / 256 - signal[i]) < 0.01f);
}
