#ifndef _STRING_H
#define _STRING_H 1

#include <clc/types.h>

void *memcpy(void *, const void *, size_t);
void *memmove(void *, const void *, size_t);
void *memset(void *, int, size_t);
int memcmp(const void *, const void *, size_t);
void *memchr(const void *, int, size_t);
size_t strlen(const char *);
char *strcpy(char *, const char *);
char *strncpy(char *, const char *, size_t);
char *strcat(char *, const char *);
char *strncat(char *, const char *, size_t);
int strcmp(const char *, const char *);
int strncmp(const char *, const char *, size_t);
int strcoll(const char *, const char *);
size_t strxfrm(char *, const char *, size_t);
char *strchr(const char *, int);
char *strrchr(const char *, int);
size_t strspn(const char *, const char *);
size_t strcspn(const char *, const char *);
char *strpbrk(const char *, const char *);
char *strstr(const char *, const char *);
char *strtok(char *, const char *);
char *strerror(int);

#ifdef __CLC_POSIX
char *strtok_r(char *, const char *, char **);
#endif

#if defined __CLC_XOPEN || defined __CLC_POSIX2008 || (__STDC_VERSION__ - 0) > 201710L
char *strdup(const char *);
void *memccpy(void *, const void *, int, size_t);
#endif

#ifdef __CLC_POSIX2008
char *strndup(const char *, size_t);
size_t strnlen(const char *, size_t);
char *stpcpy(char *, const char *);
char *stpncpy(char *, const char *, size_t);
char *strsignal(int);
#endif

#ifdef __CLC_MISC
#include <strings.h>

char *strsep(char **, const char *);
void explicit_bzero(void *, size_t);
#endif

#ifdef __CLC_GNU
void *mempcpy(void *, const void *, size_t);
void *memrchr(const void *, int, size_t);
void *memmem(const void *, size_t, const void *, size_t);
char *strchrnul(const char *, int);
char *strcasestr(const char *, const char *);
#endif

#endif
