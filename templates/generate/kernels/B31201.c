/* Writing and reading records at random places in a file */
#include <unistd.h>

void kernel(void) {
    uint32_t places[32], salt = random_word(), record;
    FILE *file = tmpfile();
    CHECK(file != NULL);
    for (int i = 0; i < 32; i++) {
        places[i] = random_below(MEMORY_WORDS);
        record = places[i] ^ salt;
        CHECK(pwrite(fileno(file), &record, 4, (off_t)places[i] * 4) == 4);
    }
    for (int i = 0; i < 32; i++) {
        CHECK(pread(fileno(file), &record, 4, (off_t)places[i] * 4) == 4);
        CHECK(record == (places[i] ^ salt));
    }
    fclose(file);
}
