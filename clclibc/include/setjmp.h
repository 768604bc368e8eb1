#ifndef _SETJMP_H
#define _SETJMP_H 1

/* Declared only: a program that calls these runs natively. */

#include <features.h>

typedef struct __jmp_buf_tag {
    long __registers[25];
} jmp_buf[1];

int setjmp(jmp_buf);
__CLC_NORETURN void longjmp(jmp_buf, int);

#endif
