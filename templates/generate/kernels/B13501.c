/* Matrix multiplication, checked by row sums */
void kernel(void) {
    float left[16][16], right[16][16], product[16][16], row_sums[16] = {0};
    for (int i = 0; i < 256; i++) {
        left[i / 16][i % 16] = (float)random_below(64);
        row_sums[i / 16] += right[i / 16][i % 16] = (float)random_below(64);
    }
    for (int row = 0; row < 16; row++) {
        for (int column = 0; column < 16; column++) {
            product[row][column] = 0;
            for (int k = 0; k < 16; k++)
                product[row][column] += left[row][k] * right[k][column];
        }
    }
    /* Whole numbers of this size are exact. */
    for (int row = 0; row < 16; row++) {
        float difference = 0;
        for (int k = 0; k < 16; k++)
            difference += product[row][k] - left[row][k] * row_sums[k];
        CHECK(difference == 0);
    }
}
