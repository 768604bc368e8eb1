/* substitute PATTERN REPLACEMENT: replaces every match in each line of standard input.
 *
 * A pattern has characters, `.`, classes such as `[^a-z_]`, the repeats `*`, `+` and `?`, the
 * anchors `^` and `$`, and `\` to quote. In the replacement, `&` is the text that matched. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_LINE 160
#define MAX_ITEMS 24

enum kind { LITERAL, ANY, CLASS, NOT_CLASS, LINE_START, LINE_END, DONE };

struct item {
    char kind;
    char repeat;
    short length;
    const char *text;
};

static void fail(const char *message) {
    printf("substitute: %s\n", message);
    exit(1);
}

static const char *compile_item(const char *pattern, struct item *item) {
    item->text = pattern;
    switch (*pattern) {
    case '.':
        item->kind = ANY;
        return pattern + 1;
    case '^':
    case '$':
        item->kind = *pattern == '^' ? LINE_START : LINE_END;
        return pattern + 1;
    case '[': {
        item->kind = pattern[1] == '^' ? NOT_CLASS : CLASS;
        item->text += item->kind == NOT_CLASS ? 2 : 1;
        const char *close = strchr(item->text, ']');
        if (!close)
            fail("missing ]");
        item->length = close - item->text;
        return close + 1;
    }
    case '*':
    case '+':
    case '?':
        fail("nothing to repeat");
        break;
    case '\\':
        if (!*++item->text)
            fail("nothing to quote");
    }
    item->kind = LITERAL;
    return item->text + 1;
}

static void compile(const char *pattern, struct item *items) {
    int count = 0;
    while (*pattern) {
        if (count == MAX_ITEMS - 1)
            fail("pattern too long");
        struct item *item = &items[count++];
        pattern = compile_item(pattern, item);
        item->repeat = 0;
        if (item->kind < LINE_START && (*pattern == '*' || *pattern == '+' || *pattern == '?'))
            item->repeat = *pattern++;
    }
    items[count].kind = DONE;
}

static int in_class(const struct item *item, char c) {
    for (int i = 0; i < item->length; i++) {
        char low = item->text[i], high = low;
        if (i + 2 < item->length && item->text[i + 1] == '-')
            high = item->text[i += 2];
        if (low <= c && c <= high)
            return 1;
    }
    return 0;
}

static int accepts(const struct item *item, char c) {
    if (c == '\0' || c == '\n')
        return 0;
    if (item->kind == LITERAL)
        return c == *item->text;
    return item->kind == ANY || in_class(item, c) == (item->kind == CLASS);
}

/* Returns the end of the match that starts at `at`, or NULL. Repeats are greedy. */
static const char *match(const struct item *item, const char *line, const char *at) {
    if (item->kind == DONE)
        return at;
    if (item->kind == LINE_START)
        return at == line ? match(item + 1, line, at) : NULL;
    if (item->kind == LINE_END)
        return *at == '\0' || *at == '\n' ? match(item + 1, line, at) : NULL;
    if (!item->repeat)
        return accepts(item, *at) ? match(item + 1, line, at + 1) : NULL;

    int most = item->repeat == '?' ? 1 : MAX_LINE, taken = 0;
    while (taken < most && accepts(item, at[taken]))
        taken++;
    for (; taken >= (item->repeat == '+'); taken--) {
        const char *end = match(item + 1, line, at + taken);
        if (end)
            return end;
    }
    return NULL;
}

static void put_replacement(const char *replacement, const char *start, const char *end) {
    for (; *replacement; replacement++) {
        if (*replacement == '&')
            fwrite(start, 1, end - start, stdout);
        else
            putchar(*replacement);
    }
}

int main(int argc, char **argv) {
    struct item items[MAX_ITEMS];
    char line[MAX_LINE];
    if (argc != 3)
        fail("expected a pattern and a replacement");
    compile(argv[1], items);

    while (fgets(line, sizeof line, stdin)) {
        for (const char *at = line; *at;) {
            const char *end = match(items, line, at);
            if (end && end > at) {
                put_replacement(argv[2], at, end);
                at = end;
            } else {
                putchar(*at++);
            }
        }
    }
    return 0;
}
