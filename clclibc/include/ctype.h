#ifndef _CTYPE_H
#define _CTYPE_H 1

#include <features.h>

int isalnum(int);
int isalpha(int);
int iscntrl(int);
int isdigit(int);
int isgraph(int);
int islower(int);
int isprint(int);
int ispunct(int);
int isspace(int);
int isupper(int);
int isxdigit(int);
int tolower(int);
int toupper(int);

/* Compilers fold the function to 0 or 1, while glibc's macro gives a class bit. */
#define isdigit(c) ((unsigned)(int)(c) - '0' < 10 ? 0x800 : 0)

#ifdef __CLC_C99
int isblank(int);
#endif

#ifdef __CLC_XOPEN
int isascii(int);
int toascii(int);
#define _tolower(c) tolower(c)
#define _toupper(c) toupper(c)
#endif

#endif
