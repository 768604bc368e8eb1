/* Multiplying and evaluating polynomials */
void kernel(void) {
    double terms[3][96] = {{0}};
    for (int i = 0; i < 96; i++)
        terms[i % 2][i / 2] = random_real() - 0.5;
    for (int i = 0; i < 48; i++)
        for (int j = 0; j < 48; j++)
            terms[2][i + j] += terms[0][i] * terms[1][j];
    for (int point = 0; point < 4; point++) {
        double x = 0.9 + 0.1 * random_real(), value[3] = {0, 0, 0};
        for (int i = 95; i >= 0; i--)
            for (int which = 0; which < 3; which++)
                value[which] = value[which] * x + terms[which][i];
        CHECK(fabs(value[0] * value[1] - value[2]) < 1e-9);
    }
}
