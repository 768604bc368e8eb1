#ifndef _FEATURES_H
#define _FEATURES_H 1

/* Which extensions the other headers declare, by glibc's rules. */

#if defined _GNU_SOURCE
#define __CLC_GNU 1
#endif

#if defined _GNU_SOURCE || defined _DEFAULT_SOURCE || defined _BSD_SOURCE ||                       \
    defined _SVID_SOURCE ||                                                                        \
    (!defined __STRICT_ANSI__ && !defined _ISOC99_SOURCE && !defined _ISOC11_SOURCE &&             \
     !defined _POSIX_SOURCE && !defined _POSIX_C_SOURCE && !defined _XOPEN_SOURCE)
#define __CLC_MISC 1
#undef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE 1
#undef _POSIX_SOURCE
#define _POSIX_SOURCE 1
#undef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L
#endif

#if defined _XOPEN_SOURCE || defined __CLC_MISC
#define __CLC_XOPEN 1
#endif
#if defined _POSIX_SOURCE || defined _POSIX_C_SOURCE || defined _XOPEN_SOURCE
#define __CLC_POSIX 1
#endif
#if (_POSIX_C_SOURCE - 0) >= 200809L || (_XOPEN_SOURCE - 0) >= 700
#define __CLC_POSIX2008 1
#endif
#if (__STDC_VERSION__ - 0) >= 201112L || defined _ISOC11_SOURCE || defined _GNU_SOURCE
#define __CLC_C11 1
#endif
#if (__STDC_VERSION__ - 0) >= 199901L || defined _ISOC99_SOURCE || defined __CLC_C11 ||            \
    (_POSIX_C_SOURCE - 0) >= 200112L || (_XOPEN_SOURCE - 0) >= 600
#define __CLC_C99 1
#endif

/* Programs that test for glibc must take the branch that their native build takes. */
#define __GLIBC__ 2
#define __GLIBC_MINOR__ 36
#define __GLIBC_PREREQ(major, minor)                                                               \
    ((__GLIBC__ << 16) + __GLIBC_MINOR__ >= ((major) << 16) + (minor))
#define __GNUC_PREREQ(major, minor) ((__GNUC__ << 16) + __GNUC_MINOR__ >= ((major) << 16) + (minor))
#define __WORDSIZE 64

#define __CLC_NORETURN __attribute__((__noreturn__))

#include <sys/cdefs.h>

#endif
