/* C as it was written before 1989, with no header at all. */
extern char *malloc(), *strcpy();
extern double atof(), scaled();

int lines;
static longest = 0;

/* The C library has another function of this name. */
getline(line, limit) char line[];
{
    register c, length = 0;
    while (--limit > 0 && (c = getchar()) != -1 && c != '\n')
        line[length++] = c;
    line[length] = 0;
    return c == -1 && !length ? -1 : length;
}

note(length) {
    lines++;
    if (length > longest)
        longest = length;
    return;
}

apply(function, value) int (*function)();
{ return (*function)(value); }

twice(value) short value;
{ return 2 * value; }

main(argc, argv) char **argv;
{
    char line[20], *copy;
    int length;
    while ((length = getline(line, sizeof line)) >= 0) {
        note(length, "an argument too many");
        copy = strcpy(malloc(strlen(line) + 1), line);
        printf("%s %d %d\n", copy, atoi(copy), isdigit(*copy) != 0);
        free(copy);
    }
    report(longest, 'x');
    printf("%d %.3f\n", apply(twice, lines), scaled(atof(argv[1]), 3));
    exit(0);
}
