/* Starting a process and waiting for it */
#include <sys/wait.h>
#include <unistd.h>

void kernel(void) {
    int wanted = random_below(100), status = 0;
    pid_t child = fork();
    if (child == 0)
        _exit(wanted);
    CHECK(child > 0 && waitpid(child, &status, 0) == child);
    CHECK(WIFEXITED(status) && WEXITSTATUS(status) == wanted);
}
