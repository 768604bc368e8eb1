/* fft SEED FREQUENCY AMPLITUDE NOISE WINDOW: the spectrum of a noisy tone, by a 256-point
 * fixed-point FFT. FREQUENCY is in 256ths of a bin. Prints the strongest bin, its power and a
 * digest of the spectrum. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define POINTS 256

/* Three quarters of a period in Q15, which serve for the cosine too. */
static const int16_t sine[POINTS * 3 / 4] = {
    0,      804,    1608,   2410,   3212,   4011,   4808,   5602,   6393,   7179,   7962,   8739,
    9512,   10278,  11039,  11793,  12539,  13279,  14010,  14732,  15446,  16151,  16846,  17530,
    18204,  18868,  19519,  20159,  20787,  21403,  22005,  22594,  23170,  23731,  24279,  24811,
    25329,  25832,  26319,  26790,  27245,  27683,  28105,  28510,  28898,  29268,  29621,  29956,
    30273,  30571,  30852,  31113,  31356,  31580,  31785,  31971,  32137,  32285,  32412,  32521,
    32609,  32678,  32728,  32757,  32767,  32757,  32728,  32678,  32609,  32521,  32412,  32285,
    32137,  31971,  31785,  31580,  31356,  31113,  30852,  30571,  30273,  29956,  29621,  29268,
    28898,  28510,  28105,  27683,  27245,  26790,  26319,  25832,  25329,  24811,  24279,  23731,
    23170,  22594,  22005,  21403,  20787,  20159,  19519,  18868,  18204,  17530,  16846,  16151,
    15446,  14732,  14010,  13279,  12539,  11793,  11039,  10278,  9512,   8739,   7962,   7179,
    6393,   5602,   4808,   4011,   3212,   2410,   1608,   804,    0,      -804,   -1608,  -2410,
    -3212,  -4011,  -4808,  -5602,  -6393,  -7179,  -7962,  -8739,  -9512,  -10278, -11039, -11793,
    -12539, -13279, -14010, -14732, -15446, -16151, -16846, -17530, -18204, -18868, -19519, -20159,
    -20787, -21403, -22005, -22594, -23170, -23731, -24279, -24811, -25329, -25832, -26319, -26790,
    -27245, -27683, -28105, -28510, -28898, -29268, -29621, -29956, -30273, -30571, -30852, -31113,
    -31356, -31580, -31785, -31971, -32137, -32285, -32412, -32521, -32609, -32678, -32728, -32757};

static int16_t real[POINTS], imaginary[POINTS];

static int sine_at(int step) {
    step &= POINTS - 1;
    return step < POINTS / 2 ? sine[step] : -sine[step - POINTS / 2];
}

static void sample(uint32_t seed, int frequency, int amplitude, int noise) {
    for (int i = 0; i < POINTS; i++) {
        seed = seed * 1664525 + 1013904223;
        int tone = amplitude * sine_at(i * frequency >> 8) >> 15;
        real[i] = tone + (noise * ((int)(seed >> 16) - 32768) >> 15);
    }
}

static void apply_hann_window(void) {
    for (int i = 0; i < POINTS; i++)
        real[i] = real[i] * ((32767 - sine_at(i + POINTS / 4)) >> 1) >> 15;
}

static void swap(int16_t *a, int16_t *b) {
    int16_t kept = *a;
    *a = *b;
    *b = kept;
}

static void reverse_bit_order(void) {
    for (int i = 1, j = 0; i < POINTS; i++) {
        int bit = POINTS / 2;
        for (; j & bit; bit >>= 1)
            j ^= bit;
        j |= bit;
        if (i < j) {
            swap(&real[i], &real[j]);
            swap(&imaginary[i], &imaginary[j]);
        }
    }
}

/* Each stage halves its values, so that they cannot overflow. */
static void transform(void) {
    reverse_bit_order();
    for (int half = 1, stride = POINTS / 2; half < POINTS; half *= 2, stride /= 2) {
        for (int k = 0; k < half; k++) {
            int c = sine[k * stride + POINTS / 4], s = -sine[k * stride];
            for (int top = k; top < POINTS; top += 2 * half) {
                int bottom = top + half;
                int re = (c * real[bottom] - s * imaginary[bottom]) >> 15;
                int im = (c * imaginary[bottom] + s * real[bottom]) >> 15;
                real[bottom] = (real[top] - re) >> 1;
                imaginary[bottom] = (imaginary[top] - im) >> 1;
                real[top] = (real[top] + re) >> 1;
                imaginary[top] = (imaginary[top] + im) >> 1;
            }
        }
    }
}

int main(int argc, char **argv) {
    if (argc != 6) {
        fprintf(stderr, "usage: fft SEED FREQUENCY AMPLITUDE NOISE WINDOW\n");
        return 2;
    }
    sample(strtoul(argv[1], NULL, 10), atoi(argv[2]), atoi(argv[3]), atoi(argv[4]));
    if (atoi(argv[5]))
        apply_hann_window();
    transform();

    int peak = 0, peak_power = 0;
    uint32_t digest = 0;
    for (int bin = 0; bin < POINTS; bin++) {
        int power = real[bin] * real[bin] + imaginary[bin] * imaginary[bin];
        if (bin <= POINTS / 2 && power > peak_power) {
            peak = bin;
            peak_power = power;
        }
        digest = (digest * 33 + real[bin]) * 33 + imaginary[bin];
    }
    printf("%d %d %08x\n", peak, peak_power, digest);
    return 0;
}
