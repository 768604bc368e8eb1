#ifndef _CLC_TIME_H
#define _CLC_TIME_H 1

typedef long time_t;
typedef long clock_t;

struct timespec {
    time_t tv_sec;
    long tv_nsec;
};

#endif
