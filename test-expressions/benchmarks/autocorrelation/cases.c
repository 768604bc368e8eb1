#include "cases.h"

/* Frames of 10 to 40 ms at 8 kHz. */
static const int frame_lengths[] = {80, 160, 160, 240, 320};

void describe_case(uint32_t unique) {
    number_argument(unique);
    number_argument(ONE_OF(frame_lengths));
    number_argument(between(16, 64));
    number_argument(between(10, 60));
    number_argument(between(0, 400));
}
