#ifndef _SYS_TYPES_H
#define _SYS_TYPES_H 1

#include <clc/time.h>
#include <clc/types.h>

typedef long ssize_t;
typedef long off_t;
typedef long blksize_t;
typedef long blkcnt_t;
typedef long suseconds_t;
typedef int pid_t;
typedef int clockid_t;
typedef unsigned uid_t;
typedef unsigned gid_t;
typedef unsigned mode_t;
typedef unsigned long dev_t;
typedef unsigned long ino_t;
typedef unsigned long nlink_t;

typedef __int8_t int8_t;
typedef __int16_t int16_t;
typedef __int32_t int32_t;
typedef __int64_t int64_t;
typedef __uint8_t u_int8_t;
typedef __uint16_t u_int16_t;
typedef __uint32_t u_int32_t;
typedef __uint64_t u_int64_t;

#ifdef __CLC_MISC
#include <endian.h>

typedef unsigned char u_char;
typedef unsigned short u_short, ushort;
typedef unsigned u_int, uint;
typedef unsigned long u_long, ulong;
typedef char *caddr_t;

struct timeval {
    time_t tv_sec;
    suseconds_t tv_usec;
};
#endif

#ifdef __CLC_GNU
typedef long off64_t;
#endif

#endif
