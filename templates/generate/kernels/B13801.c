/* A least-squares line from running moments */
void kernel(void) {
    double slope = 4 * random_real() - 2, offset = random_real();
    double mean_x = 0, mean_y = 0, variance = 0, covariance = 0, x = 0, noise = 0;
    for (int n = 1; n <= 600; n++) {
        /* Points come in pairs whose noise cancels. */
        x = n % 2 ? 10 * random_real() : x;
        noise = n % 2 ? random_real() : -noise;
        double y = slope * x + offset + noise, from_mean = x - mean_x;
        mean_x += from_mean / n;
        mean_y += (y - mean_y) / n;
        variance += from_mean * (x - mean_x);
        covariance += from_mean * (y - mean_y);
    }
    CHECK(fabs(covariance / variance - slope) < 1e-9);
    CHECK(fabs(mean_y - slope * mean_x - offset) < 1e-9);
}
