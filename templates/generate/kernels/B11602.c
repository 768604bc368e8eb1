/* Bottom-up merge sort */
void kernel(void) {
    uint32_t runs[2][128], sum = 0;
    for (int i = 0; i < 128; i++)
        sum += runs[0][i] = random_word();
    int side = 0;
    for (int width = 1; width < 128; width *= 2, side = !side) {
        const uint32_t *from = runs[side];
        for (int start = 0; start < 128; start += 2 * width) {
            int left = start, middle = start + width, right = middle, end = middle + width;
            for (int out = start; out < end; out++) {
                int take_left = right == end || (left < middle && from[left] <= from[right]);
                runs[!side][out] = from[take_left ? left++ : right++];
            }
        }
    }
    for (int i = 0; i < 128; sum -= runs[side][i++])
        CHECK(i == 0 || runs[side][i - 1] <= runs[side][i]);
    CHECK(sum == 0);
}
