/* Tokenises the JSON on standard input with jsmn (Debian: libjsmn-dev), and prints the number of
 * tokens, how deeply they nest, and a digest of their types and places. */
#define JSMN_STRICT
#include <jsmn.h>
#include <stdio.h>

#define MAX_TEXT 512
#define MAX_TOKENS 64

int main(void) {
    char text[MAX_TEXT];
    jsmntok_t tokens[MAX_TOKENS];
    jsmn_parser parser;

    size_t length = fread(text, 1, sizeof text, stdin);
    jsmn_init(&parser);
    int count = jsmn_parse(&parser, text, length, tokens, MAX_TOKENS);
    if (count < 0) {
        printf("error %d at %u\n", -count, parser.pos);
        return 0;
    }

    int ends[MAX_TOKENS], depth = 0, deepest = 0;
    unsigned digest = 0;
    for (const jsmntok_t *token = tokens; token < tokens + count; token++) {
        while (depth > 0 && ends[depth - 1] <= token->start)
            depth--;
        if (token->type == JSMN_OBJECT || token->type == JSMN_ARRAY)
            ends[depth++] = token->end;
        if (depth > deepest)
            deepest = depth;
        digest = digest * 31 + token->type;
        digest = digest * 31 + token->start;
        digest = digest * 31 + token->end;
        digest = digest * 31 + token->size;
    }
    printf("%d %d %x\n", count, deepest, digest);
    return 0;
}
