/* Reading and writing one byte of any stream. Nothing is buffered.

   State that only a rare function sets, such as `__clc_files_opened`, is a constant after linking
   in a program without that function, and the code behind it goes away. */
#ifndef CLCLIBC_STREAM_H
#define CLCLIBC_STREAM_H

#include "common.h"
#include "format.h"

/* What stdin, stdout and stderr start as. Unless a program assigns those, they fold to these. */
#define STANDARD_INPUT ((FILE *)1)
#define STANDARD_OUTPUT ((FILE *)2)
#define STANDARD_ERROR ((FILE *)3)

extern bool __clc_files_opened;
extern bool __clc_pushback_used;
extern struct pushback __clc_stdin_pushback;
extern bool __clc_stdin_at_end;
/* One more than the size of standard output when it was closed, or 0. */
extern unsigned __clc_stdout_closed_at;
/* What freopen has put in place of a standard stream. */
extern FILE *__clc_stdin_file, *__clc_stdout_file, *__clc_stderr_file;

int __clc_file_get(FILE *);
void __clc_file_put(FILE *, int byte);
void __clc_file_step_back(FILE *);
unsigned __clc_file_position(FILE *);
/* Null means all of them. */
void __clc_file_flush(FILE *);
int __clc_other_get(FILE *);
void __clc_other_put(FILE *, int byte);

/* Sends the case to the native build if glibc would still hold output in its buffer. */
void __clc_require_flushed(void);
void __clc_mark_flushed(void);

/* Real streams are aligned, so this folds for one on the stack too. */
INLINE bool is_standard(FILE *stream) {
    return (uintptr_t)stream & 3;
}

INLINE FILE *resolve(FILE *stream) {
    if (__clc_stdin_file && stream == STANDARD_INPUT)
        return __clc_stdin_file;
    if (__clc_stdout_file && stream == STANDARD_OUTPUT)
        return __clc_stdout_file;
    if (__clc_stderr_file && stream == STANDARD_ERROR)
        return __clc_stderr_file;
    return stream;
}

INLINE bool is_file(FILE *resolved) {
    return __clc_files_opened && !is_standard(resolved) && resolved->descriptor;
}

INLINE bool is_dropped(FILE *stream) {
    return resolve(stream) == STANDARD_ERROR;
}

/* For a message that clclibc does not compose. */
INLINE void require_dropped(FILE *stream) {
    if (!is_dropped(stream))
        __device_needs_native();
}

INLINE struct pushback *pushback_of(FILE *resolved) {
    return is_standard(resolved) ? &__clc_stdin_pushback : &resolved->pushback;
}

INLINE void put_byte(FILE *stream, int byte) {
    stream = resolve(stream);
    if (stream == STANDARD_OUTPUT)
        __device_output(byte & 0xFF);
    else if (stream != STANDARD_ERROR)
        __clc_other_put(stream, byte);
}

INLINE int get_byte(FILE *stream) {
    stream = resolve(stream);
    if (stream != STANDARD_INPUT || RARELY(__clc_pushback_used && __clc_stdin_pushback.count))
        return __clc_other_get(stream);
    int byte = __device_input();
    if (byte < 0)
        __clc_stdin_at_end = true;
    return byte;
}

void __clc_push_back(FILE *resolved, int byte);

/* Takes back the latest get_byte, which gave `byte`. */
INLINE void unget_byte(FILE *stream, int byte) {
    stream = resolve(stream);
    if (byte < 0)
        return;
    if (RARELY(__clc_pushback_used) && (stream == STANDARD_INPUT || is_file(stream)))
        __clc_push_back(stream, byte);
    else if (stream == STANDARD_INPUT)
        __device_input_seek(__device_input_position() - 1);
    else if (is_file(stream))
        __clc_file_step_back(stream);
    else
        stream->cursor--;
}

#endif
