/* Raising and handling signals */
#include <signal.h>

static volatile sig_atomic_t last_signal;

static void note_signal(int number) {
    last_signal = number;
}

void kernel(void) {
    for (int i = 0; i < 8; i++) {
        int number = random_below(2) ? SIGUSR1 : SIGUSR2;
        last_signal = 0;
        CHECK(signal(number, note_signal) != SIG_ERR && raise(number) == 0);
        CHECK(last_signal == number);
    }
}
