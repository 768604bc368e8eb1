#ifndef _ERR_H
#define _ERR_H 1

#include <features.h>

void warn(const char *, ...);
void warnx(const char *, ...);
__CLC_NORETURN void err(int, const char *, ...);
__CLC_NORETURN void errx(int, const char *, ...);

#endif
