/* Records such as a web service returns, nested up to four deep. One in ten is malformed. */
#include "cases.h"

static const char *const keys[] = {"\"name\": ",   "\"tags\": ",  "\"x\": ",    "\"y\": ",
                                   "\"status\": ", "\"items\": ", "\"user\": ", "\"price\": "};
static const char *const scalars[] = {"true",
                                      "false",
                                      "null",
                                      "0.25",
                                      "-1.5e3",
                                      "\"ok\"",
                                      "\"\"",
                                      "\"Ada Lovelace\"",
                                      "\"2021-03-14\"",
                                      "\"caf\\u00e9\"",
                                      "\"a \\\"b\\\"\\n\""};
static const char *const bad_endings[] = {"", "]", ", \"open", ", key: 1}", ", \"\\x\": 1}"};

static void value(int depth);

static void members(int depth, int has_keys, long count) {
    for (long i = 0; i < count && input_length() < 300; i++) {
        input(i ? ", " : "");
        input(has_keys ? ONE_OF(keys) : "");
        value(depth);
    }
}

static void value(int depth) {
    if (depth < 4 && chance(25)) {
        int is_object = chance(50);
        input(is_object ? "{" : "[");
        members(depth + 1, is_object, between(0, 4));
        input(is_object ? "}" : "]");
    } else if (chance(35)) {
        number_input(between(0, 9999));
    } else {
        input(ONE_OF(scalars));
    }
}

void describe_case(uint32_t unique) {
    input("{\"id\": ");
    number_input(unique);
    input(", ");
    members(1, 1, between(1, 6));
    input(chance(10) ? ONE_OF(bad_endings) : "}");
}
