/* idct SEED SCALE COEFFICIENTS BRIGHTNESS: decodes one 8x8 block of an image, and prints its
 * darkest and brightest pixel and a digest of all 64. */
#include <stdio.h>
#include <stdlib.h>

#include "idct.h"

static const uint8_t zigzag[64] = {0,  1,  8,  16, 9,  2,  3,  10, 17, 24, 32, 25, 18, 11, 4,  5,
                                   12, 19, 26, 33, 40, 48, 41, 34, 27, 20, 13, 6,  7,  14, 21, 28,
                                   35, 42, 49, 56, 57, 50, 43, 36, 29, 22, 15, 23, 30, 37, 44, 51,
                                   58, 59, 52, 45, 38, 31, 39, 46, 53, 60, 61, 54, 47, 55, 62, 63};

/* As in a photograph, levels shrink as the frequency rises, and the quantiser's steps grow. */
static void dequantise(int16_t block[64], uint32_t seed, int scale, int coefficients) {
    for (int i = 1; i < coefficients && i < 64; i++) {
        seed = seed * 1664525 + 1013904223;
        int at = zigzag[i], frequency = at / 8 + at % 8;
        int level = ((int)(seed >> 26) - 32) / (frequency + 1);
        block[at] = level * scale * (8 + 2 * frequency) / 16;
    }
}

int main(int argc, char **argv) {
    if (argc != 5) {
        fprintf(stderr, "usage: idct SEED SCALE COEFFICIENTS BRIGHTNESS\n");
        return 2;
    }
    int16_t block[64] = {8 * (atoi(argv[4]) - 128)};
    dequantise(block, strtoul(argv[1], NULL, 10), atoi(argv[2]), atoi(argv[3]));
    inverse_dct(block);

    int darkest = 255, brightest = 0;
    uint32_t digest = 0;
    for (int i = 0; i < 64; i++) {
        int pixel = block[i] < -128 ? 0 : block[i] > 127 ? 255 : block[i] + 128;
        if (pixel < darkest)
            darkest = pixel;
        if (pixel > brightest)
            brightest = pixel;
        digest = digest * 257 + pixel;
    }
    printf("%d %d %08x\n", darkest, brightest, digest);
    return 0;
}
