#ifndef _STDLIB_H
#define _STDLIB_H 1

#include <clc/types.h>

#define __need_wchar_t
#include <stddef.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647
#define MB_CUR_MAX ((size_t)1)

typedef struct {
    int quot, rem;
} div_t;

typedef struct {
    long quot, rem;
} ldiv_t;

double atof(const char *);
int atoi(const char *);
long atol(const char *);
double strtod(const char *, char **);
long strtol(const char *, char **, int);
unsigned long strtoul(const char *, char **, int);

int rand(void);
void srand(unsigned);

void *malloc(size_t);
void *calloc(size_t, size_t);
void *realloc(void *, size_t);
void free(void *);

__CLC_NORETURN void abort(void);
__CLC_NORETURN void exit(int);
int atexit(void (*)(void));
char *getenv(const char *);
int system(const char *);

typedef int (*__compar_fn_t)(const void *, const void *);
void *bsearch(const void *, const void *, size_t, size_t, __compar_fn_t);
void qsort(void *, size_t, size_t, __compar_fn_t);

int abs(int);
long labs(long);
div_t div(int, int);
ldiv_t ldiv(long, long);

int mblen(const char *, size_t);
int mbtowc(wchar_t *, const char *, size_t);
int wctomb(char *, wchar_t);
size_t mbstowcs(wchar_t *, const char *, size_t);
size_t wcstombs(char *, const wchar_t *, size_t);

#ifdef __CLC_C99
typedef struct {
    long long quot, rem;
} lldiv_t;

long long atoll(const char *);
float strtof(const char *, char **);
long double strtold(const char *, char **);
long long strtoll(const char *, char **, int);
unsigned long long strtoull(const char *, char **, int);
long long llabs(long long);
lldiv_t lldiv(long long, long long);
__CLC_NORETURN void _Exit(int);
#endif

#ifdef __CLC_C11
void *aligned_alloc(size_t, size_t);
int at_quick_exit(void (*)(void));
__CLC_NORETURN void quick_exit(int);
#endif

#ifdef __CLC_POSIX
int rand_r(unsigned *);
int posix_memalign(void **, size_t, size_t);
int setenv(const char *, const char *, int);
int unsetenv(const char *);
int mkstemp(char *);
#endif

#ifdef __CLC_XOPEN
long random(void);
void srandom(unsigned);
double drand48(void);
double erand48(unsigned short[3]);
long lrand48(void);
long nrand48(unsigned short[3]);
long mrand48(void);
long jrand48(unsigned short[3]);
void srand48(long);
int putenv(char *);
char *realpath(const char *, char *);
#endif

#ifdef __CLC_MISC
#include <alloca.h>
#include <sys/types.h>

void *reallocarray(void *, size_t, size_t);
#endif

#ifdef __CLC_GNU
typedef __compar_fn_t comparison_fn_t;
void qsort_r(void *, size_t, size_t, int (*)(const void *, const void *, void *), void *);
#endif

#endif
