#ifndef IDCT_H
#define IDCT_H

#include <stdint.h>

/* Transforms 8x8 coefficients in place. The basis is scaled by 4096: rows drop 9 bits of that,
 * and columns the other 15. */
void inverse_dct(int16_t block[64]);

#endif
