/* Integration by Simpson's rule */
void kernel(void) {
    double end = 1 + random_real(), width = end / 2000, sum = 0;
    for (int i = 0; i <= 2000; i++) {
        double x = i * width;
        sum += (i == 0 || i == 2000 ? 1 : i % 2 ? 4 : 2) / ((1 + x) * (1 + x));
    }
    CHECK(fabs(sum * width / 3 - end / (1 + end)) < 1e-10);
}
