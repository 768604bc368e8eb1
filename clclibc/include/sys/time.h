#ifndef _SYS_TIME_H
#define _SYS_TIME_H 1

#include <sys/types.h>

#ifdef __CLC_MISC
struct timezone {
    int tz_minuteswest, tz_dsttime;
};
#else
struct timeval {
    time_t tv_sec;
    suseconds_t tv_usec;
};
#endif

int gettimeofday(struct timeval *, void *);

#endif
