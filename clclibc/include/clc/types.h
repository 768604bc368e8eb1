#ifndef _CLC_TYPES_H
#define _CLC_TYPES_H 1

/* What nearly every header needs, with the sizes of x86-64 Linux. */

#include <features.h>

#define __need_size_t
#define __need_NULL
#include <stddef.h>

typedef signed char __int8_t;
typedef short __int16_t;
typedef int __int32_t;
typedef long __int64_t;
typedef unsigned char __uint8_t;
typedef unsigned short __uint16_t;
typedef unsigned __uint32_t;
typedef unsigned long __uint64_t;
typedef long __ssize_t;
typedef long __off_t;
typedef long __time_t;

#endif
