/* A case's private file system: the device's table, under whatever the case has written. */
#ifndef CLCLIBC_FILES_H
#define CLCLIBC_FILES_H

#include "stdio/stream.h"

#include <fcntl.h>

struct file {
    /* Null until the file is written; its content is then at `table_offset`. */
    unsigned char *bytes;
    unsigned table_offset, size, capacity;
    bool discards;
};

/* What glibc's buffer would hold for a stream, hidden from other users of the file. */
enum buffer { BUFFER_EMPTY, BUFFER_READ_AHEAD, BUFFER_UNWRITTEN };

struct descriptor {
    struct file *file;
    /* The open descriptors, by rising number. */
    struct descriptor *next;
    int number, flags;
    unsigned position;
    enum buffer buffer;
    bool has_stream;
};

extern struct descriptor *__clc_descriptors;

/* These set errno and return null on failure. A null name opens a new file that has none. */
struct descriptor *__clc_open(const char *name, int flags);
struct descriptor *__clc_descriptor(int number);
struct file *__clc_find_file(const char *name);

void __clc_close(struct descriptor *);
void __clc_write_byte(struct descriptor *, int byte);
long __clc_seek(struct descriptor *, long offset, int whence);
long __clc_seek_input(long offset, int whence);
/* Sends the case to the native build if the result would depend on another stream's buffer. */
void __clc_require_coherent(const struct file *, const struct descriptor *except, bool writes);

INLINE bool can_read(const struct descriptor *descriptor) {
    return (descriptor->flags & O_ACCMODE) != O_WRONLY;
}

INLINE bool can_write(const struct descriptor *descriptor) {
    return (descriptor->flags & O_ACCMODE) != O_RDONLY;
}

INLINE int byte_of(const struct file *file, unsigned position) {
    return file->bytes ? file->bytes[position] : __device_files_byte(file->table_offset + position);
}

INLINE int read_byte(struct descriptor *descriptor) {
    const struct file *file = descriptor->file;
    return descriptor->position < file->size ? byte_of(file, descriptor->position++) : EOF;
}

INLINE int fail(int error) {
    errno = error;
    return -1;
}

#endif
