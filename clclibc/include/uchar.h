#include <clc/types.h>

typedef __uint16_t char16_t;
typedef __uint32_t char32_t;
