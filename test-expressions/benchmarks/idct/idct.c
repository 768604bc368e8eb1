/* The fast transform, which splits each line into its even and odd frequencies. */
#include "idct.h"

/* 2048 cos(k pi / 16) */
enum { C1 = 2009, C2 = 1892, C3 = 1703, C4 = 1448, C5 = 1138, C6 = 784, C7 = 400 };

static void transform_line(int16_t *line, int stride, int shift) {
    int x[8];
    for (int i = 0; i < 8; i++)
        x[i] = line[i * stride];

    int rounding = 1 << (shift - 1);
    int sum = C4 * (x[0] + x[4]) + rounding, difference = C4 * (x[0] - x[4]) + rounding;
    int outer = C2 * x[2] + C6 * x[6], inner = C6 * x[2] - C2 * x[6];
    int even[4] = {sum + outer, difference + inner, difference - inner, sum - outer};
    int odd[4] = {
        C1 * x[1] + C3 * x[3] + C5 * x[5] + C7 * x[7],
        C3 * x[1] - C7 * x[3] - C1 * x[5] - C5 * x[7],
        C5 * x[1] - C1 * x[3] + C7 * x[5] + C3 * x[7],
        C7 * x[1] - C5 * x[3] + C3 * x[5] - C1 * x[7],
    };
    for (int i = 0; i < 4; i++) {
        line[i * stride] = (even[i] + odd[i]) >> shift;
        line[(7 - i) * stride] = (even[i] - odd[i]) >> shift;
    }
}

void inverse_dct(int16_t block[64]) {
    for (int row = 0; row < 8; row++)
        transform_line(block + 8 * row, 1, 9);
    for (int column = 0; column < 8; column++)
        transform_line(block + column, 8, 15);
}
