#include "cases.h"

void describe_case(uint32_t unique) {
    number_argument(unique);
    number_argument(between(256, 127 * 256));
    number_argument(between(100, 24000));
    number_argument(between(0, 8000));
    number_argument(chance(70));
}
