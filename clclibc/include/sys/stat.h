#ifndef _SYS_STAT_H
#define _SYS_STAT_H 1

#include <clc/modes.h>
#include <sys/types.h>

#define S_IREAD S_IRUSR
#define S_IWRITE S_IWUSR
#define S_ISFIFO(mode) (((mode)&S_IFMT) == S_IFIFO)
#define S_ISCHR(mode) (((mode)&S_IFMT) == S_IFCHR)
#define S_ISDIR(mode) (((mode)&S_IFMT) == S_IFDIR)
#define S_ISBLK(mode) (((mode)&S_IFMT) == S_IFBLK)
#define S_ISREG(mode) (((mode)&S_IFMT) == S_IFREG)
#define S_ISLNK(mode) (((mode)&S_IFMT) == S_IFLNK)

/* A device knows a file's kind and size. The other members are left out, so that a program that
   reads one does not compile for a device and runs natively. */
struct stat {
    long __before_mode[3];
    mode_t st_mode;
    int __before_size[5];
    off_t st_size;
    long __after_size[11];
};

int stat(const char *, struct stat *);
int fstat(int, struct stat *);
int lstat(const char *, struct stat *);
int mkdir(const char *, mode_t);
int chmod(const char *, mode_t);
mode_t umask(mode_t);

#endif
