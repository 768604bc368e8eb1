/* Counts the words of standard input in a uthash table, and lists them by frequency. */
#include <stdio.h>
#include <uthash.h>
#include <utstring.h>

struct word {
    char text[16];
    int count;
    UT_hash_handle hh;
};

static int by_count(struct word *left, struct word *right) {
    return right->count - left->count;
}

int main(void) {
    struct word *words = NULL, *word, *next;
    for (char text[16]; scanf("%15s", text) == 1; word->count++) {
        HASH_FIND_STR(words, text, word);
        if (!word) {
            word = calloc(1, sizeof *word);
            strcpy(word->text, text);
            HASH_ADD_STR(words, text, word);
        }
    }
    HASH_SORT(words, by_count);

    UT_string *list;
    utstring_new(list);
    utstring_printf(list, "%u words:", HASH_COUNT(words));
    HASH_ITER(hh, words, word, next) {
        utstring_printf(list, " %s=%d", word->text, word->count);
        HASH_DEL(words, word);
        free(word);
    }
    puts(utstring_body(list));
    utstring_free(list);
    return 0;
}
