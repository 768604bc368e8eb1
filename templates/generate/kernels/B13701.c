/* Adaptive quadrature */
static double area_under_cube(double low, double high) {
    double middle = (low + high) / 2, at_middle = middle * middle * middle;
    double at_ends = (low * low * low + high * high * high) / 2;
    if (fabs(at_ends - at_middle) < 2e-5)
        return (high - low) * (2 * at_middle + at_ends) / 3;
    return area_under_cube(low, middle) + area_under_cube(middle, high);
}

void kernel(void) {
    double end = 1.5 + random_real() / 2;
    CHECK(fabs(area_under_cube(0, end) - end * end * end * end / 4) < 1e-9);
}
