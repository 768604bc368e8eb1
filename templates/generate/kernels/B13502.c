/* Gaussian elimination */
void kernel(void) {
    double system[16][17], solution[16];
    for (int i = 0; i < 16; i++)
        solution[i] = random_real();
    for (int row = 0; row < 16; row++) {
        system[row][16] = 0;
        for (int column = 0; column < 16; column++) {
            system[row][column] = random_real() + (row == column ? 16 : 0);
            system[row][16] += system[row][column] * solution[column];
        }
    }
    for (int pivot = 0; pivot < 16; pivot++) {
        for (int row = 0; row < 16; row++) {
            double factor = row == pivot ? 0 : system[row][pivot] / system[pivot][pivot];
            for (int column = pivot; column <= 16; column++)
                system[row][column] -= factor * system[pivot][column];
        }
    }
    for (int i = 0; i < 16; i++)
        CHECK(fabs(system[i][16] / system[i][i] - solution[i]) < 1e-10);
}
