/* Writing a file in order, to the disk, and reading it back */
#include <unistd.h>

void kernel(void) {
    uint32_t *words = static_memory(), first = random_word();
    FILE *file = tmpfile();
    CHECK(file != NULL);
    for (uint32_t i = 0; i < MEMORY_WORDS; i++)
        words[i] = first + i;
    CHECK(fwrite(words, sizeof *words, MEMORY_WORDS, file) == MEMORY_WORDS);
    CHECK(fflush(file) == 0 && fsync(fileno(file)) == 0);
    memset(words, 0, MEMORY_WORDS * sizeof *words);
    rewind(file);
    CHECK(fread(words, sizeof *words, MEMORY_WORDS, file) == MEMORY_WORDS);
    for (uint32_t i = 0; i < MEMORY_WORDS; i++)
        CHECK(words[i] == first + i);
    fclose(file);
}
