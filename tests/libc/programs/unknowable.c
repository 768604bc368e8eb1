/* The argument names something whose answer a device cannot know. Each prints "yes" natively. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

int main(int argc, char **argv) {
    int holds = 1;
#define WAY(name) if (!strcmp(argv[1], name))
    WAY("unlisted-file") holds = fopen("program.c", "r") != NULL;
    WAY("time") holds = time(NULL) > 1000000000;
    WAY("clock") {
        clock_t start = clock();
        while (clock() == start)
            continue;
    }
    WAY("shell") holds = system("exit 0") == 0;
    WAY("write-before-buffer") {
        printf("es\n");
        return write(STDOUT_FILENO, "y", 1) - 1;
    }
    WAY("lost-buffer") {
        puts("yes");
        fflush(stdout);
        puts("never written");
        _exit(0);
    }
    WAY("closed-output") {
        puts("yes");
        fclose(stdout);
    }
    WAY("unwritten-file") {
        fputs("still in the buffer", fopen("scratch", "w"));
        holds = fgetc(fopen("scratch", "r")) == EOF;
    }
    puts(holds ? "yes" : "no");
    return 0;
}
