/* Identities of the maths library */
void kernel(void) {
    for (int i = 0; i < 60; i++) {
        double x = 0.1 + 3 * random_real(), sine = sin(x), cosine = cos(x);
        CHECK(fabs(sine * sine + cosine * cosine - 1) < 1e-12);
        CHECK(fabs(atan2(sine, cosine) - x) < 1e-12);
        CHECK(fabs(exp(log(x) / 2) - sqrt(x)) < 1e-12);
    }
}
