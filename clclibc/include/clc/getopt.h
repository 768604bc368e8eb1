#ifndef _CLC_GETOPT_H
#define _CLC_GETOPT_H 1

extern char *optarg;
extern int optind, opterr, optopt;

/* Under strict POSIX, options end at the first operand. */
#if defined __CLC_POSIX && !defined __CLC_MISC && !defined _GETOPT_H && defined _POSIX_C_SOURCE
int getopt(int, char *const *, const char *) __asm__("__clc_posix_getopt");
#else
int getopt(int, char *const *, const char *);
#endif

#endif
