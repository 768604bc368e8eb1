/* The same summary from jsmn's other algorithm, which links each token to its parent. */
#define JSMN_STRICT
#define JSMN_PARENT_LINKS
#include <jsmn.h>
#include <stdio.h>

static int containers_around(const jsmntok_t *tokens, int at) {
    int count = 0;
    for (; at >= 0; at = tokens[at].parent)
        count += tokens[at].type == JSMN_OBJECT || tokens[at].type == JSMN_ARRAY;
    return count;
}

int main(void) {
    char text[512];
    jsmntok_t tokens[64];
    jsmn_parser parser;

    jsmn_init(&parser);
    int count = jsmn_parse(&parser, text, fread(text, 1, sizeof text, stdin), tokens, 64);
    int deepest = 0;
    unsigned digest = 0;
    for (int i = 0; i < count; i++) {
        const jsmntok_t *token = &tokens[i];
        int depth = containers_around(tokens, i);
        deepest = depth > deepest ? depth : deepest;
        digest = 923521 * digest + 29791 * token->type + 961 * token->start + 31 * token->end +
                 token->size;
    }
    if (count >= 0)
        printf("%d %d %x\n", count, deepest, digest);
    else
        printf("error %d at %u\n", -count, parser.pos);
    return 0;
}
