#include "cases.h"

void describe_case(uint32_t unique) {
    number_argument(unique);
    number_argument(8 * between(4, 24));
    number_argument(between(0, 14));
}
