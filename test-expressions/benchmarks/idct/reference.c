/* The transform by its definition: two matrix products. */
#include "idct.h"

/* Indexed by place, then frequency. */
static const int16_t basis[8][8] = {
    {1448, 2009, 1892, 1703, 1448, 1138, 784, 400},
    {1448, 1703, 784, -400, -1448, -2009, -1892, -1138},
    {1448, 1138, -784, -2009, -1448, 400, 1892, 1703},
    {1448, 400, -1892, -1138, 1448, 1703, -784, -2009},
    {1448, -400, -1892, 1138, 1448, -1703, -784, 2009},
    {1448, -1138, -784, 2009, -1448, -400, 1892, -1703},
    {1448, -1703, 784, 400, -1448, 2009, -1892, 1138},
    {1448, -2009, 1892, -1703, 1448, -1138, 784, -400},
};

/* Transforms the rows, and writes them as columns. */
static void multiply(const int16_t *in, int16_t *out, int shift) {
    for (int row = 0; row < 8; row++) {
        for (int place = 0; place < 8; place++) {
            int sum = 1 << (shift - 1);
            for (int frequency = 0; frequency < 8; frequency++)
                sum += basis[place][frequency] * in[8 * row + frequency];
            out[8 * place + row] = sum >> shift;
        }
    }
}

void inverse_dct(int16_t block[64]) {
    int16_t transposed[64];
    multiply(block, transposed, 9);
    multiply(transposed, block, 15);
}
