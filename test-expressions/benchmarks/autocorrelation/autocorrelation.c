/* autocorrelation SEED SAMPLES LAGS PERIOD NOISE: correlates a frame of synthetic speech with
 * itself. Prints the lag of the highest peak, its height in thousandths, and a digest. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_SAMPLES 320
#define MAX_LAGS 64

/* Pulses and noise excite a resonator. */
static void synthesise(int16_t *frame, int samples, uint32_t seed, int period, int noise) {
    int previous = 0, before = 0, until_pulse = 0;
    for (int i = 0; i < samples; i++) {
        seed = seed * 1664525 + 1013904223;
        int excitation = noise * ((int)(seed >> 20) - 2048) >> 11;
        if (until_pulse-- == 0) {
            excitation += 900;
            until_pulse = period - 1;
        }
        frame[i] = excitation + ((300 * previous - 150 * before) >> 8);
        before = previous;
        previous = frame[i];
    }
}

static void correlate(const int16_t *frame, int samples, int32_t *sums, int lags) {
    for (int lag = 0; lag < lags; lag++) {
        int32_t sum = 0;
        for (int i = lag; i < samples; i++)
            sum += frame[i] * frame[i - lag];
        sums[lag] = sum;
    }
}

int main(int argc, char **argv) {
    int16_t frame[MAX_SAMPLES];
    int32_t sums[MAX_LAGS];
    int samples = argc == 6 ? atoi(argv[2]) : 0, lags = argc == 6 ? atoi(argv[3]) : 0;
    if (samples < 1 || samples > MAX_SAMPLES || lags < 1 || lags > MAX_LAGS) {
        fprintf(stderr, "usage: autocorrelation SEED SAMPLES LAGS PERIOD NOISE\n");
        return 2;
    }
    synthesise(frame, samples, strtoul(argv[1], NULL, 10), atoi(argv[4]), atoi(argv[5]));
    correlate(frame, samples, sums, lags);

    int best = 0;
    uint32_t digest = sums[0];
    for (int lag = 1; lag < lags; lag++) {
        if (sums[lag] > sums[lag - 1] && (best == 0 || sums[lag] > sums[best]))
            best = lag;
        digest = digest * 31 + sums[lag];
    }
    printf("%d %d %08x\n", best, sums[best] / (sums[0] / 1000 + 1), digest);
    return 0;
}
