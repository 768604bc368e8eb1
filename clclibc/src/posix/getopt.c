/* Command-line options, with the GNU extensions. Complaints go to standard error, so nowhere. */
#include "stdio/stream.h"

#include <getopt.h>
#include <string.h>

char *optarg;
int optind = 1, opterr = 1, optopt = '?';

/* The rest of a group of short options, or null. */
static char *group;
/* The operands passed over so far, which end up behind the options. */
static int operands_start, operands_end;
static int last_culprit;

struct request {
    int argc;
    char **argv;
    const char *letters;
    const struct option *words;
    int *word_index;
    bool words_first, stops_at_operand;
};

INLINE bool is_operand(const char *argument) {
    return argument[0] != '-' || !argument[1];
}

static int complain(int culprit, int result) {
    if (opterr)
        require_dropped(stderr);
    last_culprit = culprit;
    return result;
}

INLINE int missing_argument(const struct request *request, int culprit) {
    return complain(culprit, *request->letters == ':' ? ':' : '?');
}

/* Moves the arguments up to optind in front of the operands passed over. */
static void move_options_forward(char **argv) {
    if (operands_end > optind)
        operands_end = optind;
    if (operands_start > optind)
        operands_start = optind;
    for (; operands_end < optind; operands_start++, operands_end++) {
        char *option = argv[operands_end];
        memmove(argv + operands_start + 1, argv + operands_start,
                (operands_end - operands_start) * sizeof *argv);
        argv[operands_start] = option;
    }
}

/* Brings optind to the next argument to look at, and says whether there is one. */
static bool find_argument(int argc, char **argv, bool permutes) {
    move_options_forward(argv);
    while (permutes && optind < argc && is_operand(argv[optind]))
        operands_end = ++optind;
    if (optind < argc && strcmp(argv[optind], "--"))
        return true;
    optind += optind < argc;
    move_options_forward(argv);
    optind = operands_start;
    return false;
}

INLINE bool same_meaning(const struct option *a, const struct option *b) {
    return a->has_arg == b->has_arg && a->flag == b->flag && a->val == b->val;
}

/* The option that `name` is, or else abbreviates. Sets `count` to the number of candidates. */
static const struct option *find_word(const struct request *request, const char *name, int *count) {
    size_t length = strcspn(name, "=");
    const struct option *found = NULL;
    *count = 0;
    for (const struct option *word = request->words; word->name; word++) {
        if (strncmp(word->name, name, length))
            continue;
        if (!word->name[length]) {
            *count = 1;
            return word;
        }
        *count += !found || request->words_first || !same_meaning(found, word);
        found = found ? found : word;
    }
    return found;
}

static int take_word(const struct request *request, const struct option *word, char *value) {
    if (value && !word->has_arg)
        return complain(word->val, '?');
    if (value) {
        optarg = value + 1;
    } else if (word->has_arg == required_argument) {
        if (optind >= request->argc)
            return missing_argument(request, word->val);
        optarg = request->argv[optind++];
    }
    if (request->word_index)
        *request->word_index = word - request->words;
    if (word->flag)
        *word->flag = word->val;
    return word->flag ? 0 : word->val;
}

static int take_letter(const struct request *request) {
    char letter = *group++, *rest = group;
    const char *known = letter == ':' || letter == ';' ? NULL : strchr(request->letters, letter);
    bool takes_value = known && known[1] == ':';
    if (!*rest || takes_value) {
        group = NULL;
        optind++;
    }
    if (!known)
        return complain(letter, '?');
    if (takes_value && *rest) {
        optarg = rest;
    } else if (takes_value && known[2] != ':') {
        if (optind >= request->argc)
            return missing_argument(request, letter);
        optarg = request->argv[optind++];
    }
    return letter;
}

INLINE int take_argument(const struct request *request) {
    char *argument = request->argv[optind];
    bool has_two_dashes = argument[1] == '-';
    bool may_be_letters = !has_two_dashes && strchr(request->letters, argument[1]);
    if (request->words &&
        (has_two_dashes || (request->words_first && (argument[2] || !may_be_letters)))) {
        int count;
        const struct option *word = find_word(request, argument + 1 + has_two_dashes, &count);
        if (word || !may_be_letters) {
            optind++;
            return count == 1 ? take_word(request, word, strchr(argument, '=')) : complain(0, '?');
        }
    }
    group = argument + 1;
    return take_letter(request);
}

INLINE int next_option(struct request request) {
    int ordering = *request.letters;
    request.letters += ordering == '+' || ordering == '-';
    optarg = NULL;
    if (!optind || !operands_start) {
        operands_start = operands_end = optind += !optind;
        group = NULL;
    }
    if (group)
        return take_letter(&request);
    bool permutes = ordering != '+' && ordering != '-' && !request.stops_at_operand;
    if (!find_argument(request.argc, request.argv, permutes))
        return -1;
    if (!is_operand(request.argv[optind]))
        return take_argument(&request);
    if (ordering != '-')
        return -1;
    optarg = request.argv[optind++];
    return 1;
}

static int parse(struct request request) {
    int option = next_option(request);
    optopt = last_culprit;
    return option;
}

int getopt(int argc, char *const *argv, const char *letters) {
    return parse((struct request){argc, (char **)argv, letters});
}

int __clc_posix_getopt(int argc, char *const *argv, const char *letters) {
    return parse((struct request){argc, (char **)argv, letters, .stops_at_operand = true});
}

int getopt_long(int argc, char *const *argv, const char *letters, const struct option *words,
                int *index) {
    return parse((struct request){argc, (char **)argv, letters, words, index});
}

int getopt_long_only(int argc, char *const *argv, const char *letters, const struct option *words,
                     int *index) {
    return parse((struct request){argc, (char **)argv, letters, words, index, .words_first = true});
}
