/* Lists of 4 to 48 numbers: most at random, some with many repeats, some nearly in order. */
#include "cases.h"

void describe_case(uint32_t unique) {
    long shape = between(0, 9);
    number_argument((int32_t)unique);
    for (long i = 1, count = between(4, 48); i < count; i++) {
        if (shape == 0)
            number_argument(between(0, 9));
        else if (shape == 1)
            number_argument(10 * i + between(0, 15));
        else
            number_argument(between(-999, 9999));
    }
}
