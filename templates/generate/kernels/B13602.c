/* An oscillator by the Runge-Kutta method */
void kernel(void) {
    double start = 1 + random_real(), x = start, v = 0, h = 6.283185307179586 / 400;
    for (int step = 0; step < 400; step++) {
        double x2 = x + h / 2 * v, v2 = v - h / 2 * x;
        double x3 = x + h / 2 * v2, v3 = v - h / 2 * x2;
        double x4 = x + h * v3, v4 = v - h * x3;
        double pull = x + 2 * x2 + 2 * x3 + x4;
        x += h / 6 * (v + 2 * v2 + 2 * v3 + v4);
        v -= h / 6 * pull;
    }
    CHECK(fabs(x - start) < 1e-7 && fabs(v) < 1e-7);
}
