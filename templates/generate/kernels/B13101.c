/* Cube roots by Newton's method */
void kernel(void) {
    for (int i = 0; i < 60; i++) {
        double cube = 1 + 999 * random_real(), root = 5;
        for (int step = 0; step < 12; step++)
            root = (2 * root + cube / (root * root)) / 3;
        CHECK(fabs(root * root * root - cube) < 1e-10);
    }
}
