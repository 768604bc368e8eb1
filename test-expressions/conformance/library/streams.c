/* The standard streams, read in the way that the argument names. */
#define _GNU_SOURCE
#include <err.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

char *gets(char *);

static void by_bytes(void) {
    for (int c; (c = getchar()) != EOF;) {
        ungetc(c == 'a' ? 'A' : c, stdin);
        putchar(getc(stdin));
        putc(fgetc(stdin), stdout);
    }
    printf("%d %d", feof(stdin), ferror(stdin));
    printf(" %d", ungetc('x', stdin));
    printf(" %d", feof(stdin));
    printf(" %d\n", getchar_unlocked());
}

static void by_lines(void) {
    char line[6], whole[400];
    if (gets(whole))
        printf("%d\n", puts(whole));
    while (fgets(line, sizeof line, stdin))
        printf("%d %d|", fputs(line, stdout), feof(stdin));
}

static void by_growing_lines(void) {
    char *line = NULL;
    size_t capacity = 0;
    printf("%zd\n", getdelim(&line, &capacity, ' ', stdin));
    for (ssize_t length; (length = getline(&line, &capacity, stdin)) >= 0;)
        printf("%zd %zu %s", length, capacity, line);
    free(line);
}

static void by_blocks(void) {
    char block[12];
    for (size_t count; (count = fread(block, 3, 4, stdin));)
        printf(" %zu %ld\n", fwrite(block, 3, count, stdout), ftell(stdin));
    rewind(stdin);
    printf("%d", getchar());
    printf(" %d", fseek(stdin, -1, SEEK_END));
    printf(" %d\n", getchar());
    fclose(stdin);
    fclose(stdout);
}

static void by_descriptors(void) {
    char block[7];
    for (ssize_t count; (count = read(STDIN_FILENO, block, sizeof block)) > 0;) {
        printf("<%zd>", write(STDOUT_FILENO, block, count));
        fflush(stdout);
    }
    dprintf(fileno(stdout), "%d %ld\n", isatty(0), (long)lseek(0, 0, SEEK_CUR));
    _exit(write(STDERR_FILENO, "ignored", 7) - 7);
}

static void say(const char *format, ...) {
    va_list arguments, copy;
    char *text, brief[5];
    va_start(arguments, format);
    va_copy(copy, arguments);
    vsnprintf(brief, sizeof brief, format, copy);
    va_end(copy);
    if (asprintf(&text, "[%s] %s", brief, format) > 0)
        vprintf(text, arguments);
    va_end(arguments);
}

static void unbuffered(void) {
    setvbuf(stdout, NULL, _IONBF, 0);
    perror("not compared");
    warnx("%s", "nor this");
    say("read %d\n", getchar());
    _Exit(0);
}

int main(int argc, char **argv) {
    static void (*const ways[])(void) = {by_bytes,  by_lines,       by_growing_lines,
                                         by_blocks, by_descriptors, unbuffered};
    ways[atoi(argv[1])]();
    return 0;
}
