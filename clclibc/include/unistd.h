#ifndef _UNISTD_H
#define _UNISTD_H 1

#include <clc/types.h>

#ifdef __CLC_POSIX
#include <clc/getopt.h>

typedef long intptr_t;
typedef unsigned useconds_t;
#endif

typedef long ssize_t;
typedef long off_t;
typedef int pid_t;
typedef unsigned uid_t;
typedef unsigned gid_t;

#define _POSIX_VERSION 200809L
#define STDIN_FILENO 0
#define STDOUT_FILENO 1
#define STDERR_FILENO 2
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define F_OK 0
#define X_OK 1
#define W_OK 2
#define R_OK 4

ssize_t read(int, void *, size_t);
ssize_t write(int, const void *, size_t);
off_t lseek(int, off_t, int);
int close(int);
int access(const char *, int);
int unlink(const char *);
int isatty(int);
__CLC_NORETURN void _exit(int);

unsigned sleep(unsigned);
unsigned alarm(unsigned);
int dup(int);
int dup2(int, int);
int pipe(int[2]);
int chdir(const char *);
int rmdir(const char *);
char *getcwd(char *, size_t);
long sysconf(int);
pid_t fork(void);
pid_t getpid(void);
uid_t getuid(void);
int execv(const char *, char *const *);
int execvp(const char *, char *const *);

#ifdef __CLC_GNU
extern char **environ;
#endif

#ifdef __CLC_MISC
int usleep(useconds_t);
void *sbrk(intptr_t);
long syscall(long, ...);
#endif

#endif
