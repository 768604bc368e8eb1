/* Starting threads and joining them */
#include <pthread.h>

static void *triple_in_thread(void *number) {
    *(uint32_t *)number *= 3;
    return number;
}

void kernel(void) {
    pthread_t threads[2];
    uint32_t given = random_word(), numbers[2] = {given, ~given};
    for (int i = 0; i < 2; i++)
        CHECK(pthread_create(&threads[i], NULL, triple_in_thread, &numbers[i]) == 0);
    for (int i = 0; i < 2; i++)
        CHECK(pthread_join(threads[i], NULL) == 0);
    CHECK(numbers[0] == 3 * given && numbers[1] == 3 * ~given);
}
