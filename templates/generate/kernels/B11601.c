/* Heap sort */
void kernel(void) {
    uint32_t keys[128], sum = 0;
    for (int i = 0; i < 128; i++)
        sum += keys[i] = random_word();
    for (int unheaped = 64, end = 128; end > 1;) {
        uint32_t sinking = unheaped > 0 ? keys[unheaped - 1] : keys[end - 1];
        if (unheaped > 0)
            unheaped--;
        else
            keys[--end] = keys[0];
        int hole = unheaped;
        for (int child = 2 * hole + 1; child < end; hole = child, child = 2 * hole + 1) {
            child += child + 1 < end && keys[child + 1] > keys[child];
            if (keys[child] <= sinking)
                break;
            keys[hole] = keys[child];
        }
        keys[hole] = sinking;
    }
    for (int i = 0; i < 128; sum -= keys[i++])
        CHECK(i == 0 || keys[i - 1] <= keys[i]);
    CHECK(sum == 0);
}
