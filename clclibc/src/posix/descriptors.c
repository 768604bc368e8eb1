/* Input and output by file descriptor. */
#include "posix/files.h"
#include "stdio/directive.h"

#include <stdarg.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Where read or lseek left standard input. If it has moved since, stdio has read ahead. */
static unsigned input_mark;

INLINE bool is_standard_number(int number) {
    if ((unsigned)number > STDERR_FILENO)
        return false;
    if (RARELY(__clc_stdin_file || __clc_stdout_file || __clc_stderr_file))
        __device_needs_native();
    return true;
}

INLINE void require_unbuffered_input(int number) {
    if (number != STDIN_FILENO || input_mark != __device_input_position())
        __device_needs_native();
}

/* Folds to null in a program that opens no file. */
INLINE struct descriptor *for_access(int number, bool writes) {
    struct descriptor *descriptor = __clc_files_opened ? __clc_descriptor(number) : NULL;
    if (!descriptor || !(writes ? can_write(descriptor) : can_read(descriptor)))
        return NULL;
    if (descriptor->buffer != BUFFER_EMPTY)
        __device_needs_native();
    __clc_require_coherent(descriptor->file, descriptor, writes);
    return descriptor;
}

int open(const char *name, int flags, ...) {
    if (!name)
        __device_needs_native();
    __clc_files_opened = true;
    struct descriptor *descriptor = __clc_open(name, flags);
    return descriptor ? descriptor->number : -1;
}

int creat(const char *name, mode_t mode) {
    return open(name, O_WRONLY | O_CREAT | O_TRUNC);
}

int close(int number) {
    if (is_standard_number(number)) {
        if (number == STDOUT_FILENO)
            __clc_require_flushed();
        return fclose(number == STDIN_FILENO    ? STANDARD_INPUT
                      : number == STDOUT_FILENO ? STANDARD_OUTPUT
                                                : STANDARD_ERROR);
    }
    struct descriptor *descriptor = __clc_files_opened ? __clc_descriptor(number) : NULL;
    if (!descriptor)
        return fail(EBADF);
    if (descriptor->has_stream)
        __device_needs_native();
    __clc_close(descriptor);
    return 0;
}

ssize_t read(int number, void *target, size_t size) {
    unsigned done = 0;
    if (is_standard_number(number)) {
        require_unbuffered_input(number);
        for (int byte; done < size && (byte = __device_input()) >= 0;)
            ((char *)target)[done++] = byte;
        input_mark = __device_input_position();
        return done;
    }
    struct descriptor *descriptor = for_access(number, false);
    if (!descriptor)
        return fail(EBADF);
    for (int byte; done < size && (byte = read_byte(descriptor)) >= 0;)
        ((char *)target)[done++] = byte;
    return done;
}

ssize_t write(int number, const void *source, size_t size) {
    const unsigned char *bytes = source;
    if (!is_standard_number(number)) {
        struct descriptor *descriptor = for_access(number, true);
        if (!descriptor)
            return fail(EBADF);
        for (size_t done = 0; done < size; done++)
            __clc_write_byte(descriptor, bytes[done]);
    } else if (number == STDOUT_FILENO) {
        __clc_require_flushed();
        for (size_t done = 0; done < size; done++)
            __device_output(bytes[done]);
        __clc_mark_flushed();
    } else if (number == STDIN_FILENO) {
        __device_needs_native();
    }
    return size;
}

off_t lseek(int number, off_t offset, int whence) {
    if (is_standard_number(number)) {
        require_unbuffered_input(number);
        long target = __clc_seek_input(offset, whence);
        input_mark = __device_input_position();
        return target;
    }
    struct descriptor *descriptor = __clc_files_opened ? __clc_descriptor(number) : NULL;
    if (descriptor && descriptor->buffer != BUFFER_EMPTY)
        __device_needs_native();
    return descriptor ? __clc_seek(descriptor, offset, whence) : fail(EBADF);
}

int vdprintf(int number, const char *format, va_list arguments) {
    char *text;
    int length = vasprintf(&text, format, arguments);
    length = write(number, text, length);
    free(text);
    return length;
}

int dprintf(int number, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(vdprintf, number, format);
}

int isatty(int number) {
    bool is_open = is_standard_number(number) || (__clc_files_opened && __clc_descriptor(number));
    errno = is_open ? ENOTTY : EBADF;
    return 0;
}

int access(const char *name, int mode) {
    if (mode & (X_OK | W_OK))
        __device_needs_native();
    return __clc_find_file(name) ? 0 : -1;
}

static int describe(const struct file *file, struct stat *status) {
    if (!file)
        return -1;
    __clc_require_coherent(file, NULL, false);
    *status = (struct stat){.st_mode = file->discards ? S_IFCHR | 0666 : S_IFREG | 0644,
                            .st_size = file->size};
    return 0;
}

int stat(const char *name, struct stat *status) {
    return describe(__clc_find_file(name), status);
}

int fstat(int number, struct stat *status) {
    if (is_standard_number(number))
        __device_needs_native();
    struct descriptor *descriptor = __clc_descriptor(number);
    return describe(descriptor ? descriptor->file : NULL, status);
}
