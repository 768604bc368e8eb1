/* Binary search */
void kernel(void) {
    uint32_t keys[256], largest = 0;
    for (int i = 0; i < 256; i++)
        keys[i] = largest += 1 + random_below(100);
    for (int query = 0; query < 100; query++) {
        uint32_t wanted = random_below(largest);
        int low = 0, high = 255;
        while (low < high) {
            int middle = (low + high) / 2;
            if (keys[middle] < wanted)
                low = middle + 1;
            else
                high = middle;
        }
        CHECK(keys[low] >= wanted && (low == 0 || keys[low - 1] < wanted));
    }
}
