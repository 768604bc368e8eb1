/* Files named by an argument, listed in the Test Expression, or written by the case. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

__attribute__((noinline)) static void dump(const char *name) {
    FILE *file = fopen(name, "rb");
    if (!file) {
        printf("%s: %s\n", name, strerror(errno));
        return;
    }
    for (int c; (c = getc(file)) != EOF;)
        putchar(c ? c : '@');
    printf("|%d %d %ld\n", feof(file), ferror(file), ftell(file));
    fclose(file);
}

static void read_named(const char *name) {
    FILE *file = fopen(name, "r");
    char word[16];
    int count;
    if (!file)
        return;
    while (fscanf(file, "%d %15s %*s", &count, word) == 2)
        printf("%s %d %ld\n", word, count, ftell(file));
    fpos_t mark;
    fseek(file, -4, SEEK_END);
    fgetpos(file, &mark);
    rewind(file);
    ungetc(getc(file) + 1, file);
    printf("%s", fgets(word, sizeof word, file));
    fsetpos(file, &mark);
    printf("%zu", fread(word, 1, sizeof word, file));
    printf(" %d\n", fseek(file, -1000, SEEK_CUR));
    fclose(file);
}

/* The next case must find the listed file unchanged. */
static void change_listed(const char *text) {
    FILE *file = fopen("listed.txt", "r+");
    fseek(file, 3, SEEK_SET);
    fputs(text, file);
    fseek(file, 4, SEEK_END);
    fputc('!', file);
    file = freopen("./listed.txt", "a", file);
    fprintf(file, "appended at %ld", ftell(file));
    printf("%d", getc(file));
    printf(" %d\n", ferror(file));
    fflush(file);
    dump("listed.txt");
    fclose(file);
}

static void write_new(const char *text) {
    FILE *file = fopen("first.tmp", "w"), *nameless = tmpfile(), *sink = fopen("/dev/null", "w");
    char copy[64] = "";
    for (int line = 0; line < 40; line++)
        fprintf(line % 2 ? file : sink, "%d %s\n", line, text);
    fclose(file);
    fwrite(text, 1, strlen(text), nameless);
    rewind(nameless);
    printf("%zu %s\n", fread(copy, 1, sizeof copy - 1, nameless), copy);
    printf("%d", !fopen("first.tmp", "wx"));
    printf(" %d\n", rename("first.tmp", "second.tmp"));
    dump("first.tmp");
    dump("second.tmp");
    printf("%d", remove("second.tmp"));
    printf(" %d\n", access("second.tmp", F_OK));
}

static void use_descriptors(const char *text) {
    char copy[8] = "";
    struct stat status;
    int number = open("third.tmp", O_RDWR | O_CREAT | O_TRUNC, 0644);
    printf("%zd", write(number, text, strlen(text)));
    printf(" %ld", (long)lseek(number, 1, SEEK_SET));
    printf(" %zd %s", read(number, copy, 7), copy);
    fstat(number, &status);
    printf(" %ld %d", (long)status.st_size, S_ISREG(status.st_mode));
    fclose(fdopen(number, "r+"));
    printf(" %d", close(number));
    printf(" %d", errno);
    printf(" %d\n", stat("third.tmp", &status) + unlink("third.tmp"));
}

static void use_memory(char *text) {
    char *written, word[8];
    size_t size;
    FILE *input = fmemopen(text, strlen(text), "r"), *output = open_memstream(&written, &size);
    while (fgets(word, 4, input)) {
        fprintf(output, "<%s>", word);
        fflush(output);
        printf("%zu ", size);
    }
    fclose(input);
    fclose(output);
    puts(written);
}

static void redirect(void) {
    char line[80];
    FILE *original = stdin;
    stdin = fopen("listed.txt", "r");
    putchar(getchar());
    stdin = original;
    if (freopen("listed.txt", "r", stdin) && scanf("%79s", line) == 1)
        puts(line);
    if (freopen("hidden.tmp", "w", stdout))
        puts("this goes to the file");
}

int main(int argc, char **argv) {
    dump(argv[1]);
    dump("listed.txt");
    read_named(argv[1]);
    change_listed(argv[1]);
    write_new(argv[1]);
    use_descriptors(argv[1]);
    use_memory(argv[1]);
    redirect();
    return 0;
}
