/* Sending messages through a pipe */
#include <unistd.h>

void kernel(void) {
    int ends[2];
    uint32_t sent[64], received[64];
    CHECK(pipe(ends) == 0);
    for (int message = 0; message < 8; message++) {
        for (int i = 0; i < 64; i++)
            sent[i] = random_word();
        CHECK(write(ends[1], sent, sizeof sent) == (ssize_t)sizeof sent);
        CHECK(read(ends[0], received, sizeof received) == (ssize_t)sizeof received);
        CHECK(memcmp(sent, received, sizeof sent) == 0);
    }
    close(ends[0]);
    close(ends[1]);
}
