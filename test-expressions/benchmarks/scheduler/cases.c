/* Sessions of 6 to 30 commands, a few of which are mistaken. */
#include "cases.h"

static void command(const char *name, long number) {
    input(name);
    number_input(number);
}

static void new_job(long id) {
    command("new ", id);
    command(" ", chance(1) ? 7 : between(0, 3));
    command(" ", between(1, 6));
}

void describe_case(uint32_t unique) {
    int jobs = 0;
    new_job(unique);
    for (int commands = between(5, 29); commands > 0; commands--) {
        long kind = between(0, 999);
        input("\n");
        if (kind < 350 || jobs == 0)
            new_job(++jobs);
        else if (kind < 650)
            command("tick ", between(1, 8));
        else if (kind < 750)
            input("block");
        else if (kind < 850)
            command("wake ", between(1, jobs));
        else if (kind < 940)
            command("raise ", between(1, jobs));
        else
            command(kind < 998 ? "kill " : "stop ", between(1, jobs));
    }
    input("\n");
}
