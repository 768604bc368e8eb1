/* Streams over files. */
#include "posix/files.h"

#include <stdlib.h>
#include <string.h>

enum { BAD_MODE = -1 };

static bool has_memory_streams;

static int flags_of(const char *mode) {
    if (*mode != 'r' && *mode != 'w' && *mode != 'a') {
        errno = EINVAL;
        return BAD_MODE;
    }
    int access = strchr(mode, '+') ? O_RDWR : *mode == 'r' ? O_RDONLY : O_WRONLY;
    int creation = *mode == 'r' ? 0 : O_CREAT | (*mode == 'w' ? O_TRUNC : O_APPEND);
    return access | creation | (strchr(mode, 'x') ? O_EXCL : 0);
}

static FILE *stream_over(struct descriptor *descriptor) {
    __clc_files_opened = true;
    if (!descriptor)
        return NULL;
    if (descriptor->flags & O_APPEND && !can_read(descriptor))
        __clc_seek(descriptor, 0, SEEK_END);
    descriptor->has_stream = true;
    FILE *stream = malloc(sizeof *stream);
    *stream = (FILE){.descriptor = descriptor};
    return stream;
}

FILE *fopen(const char *name, const char *mode) {
    if (!name)
        __device_needs_native();
    int flags = flags_of(mode);
    if (flags == O_RDONLY && !strcmp(name, "/dev/stdin") && !__device_input_position())
        return STANDARD_INPUT;
    return flags == BAD_MODE ? NULL : stream_over(__clc_open(name, flags));
}

FILE *tmpfile(void) {
    return stream_over(__clc_open(NULL, O_RDWR));
}

FILE *fdopen(int number, const char *mode) {
    if (number == 0 && *mode == 'r' && !__device_input_position())
        return STANDARD_INPUT;
    struct descriptor *descriptor = __clc_descriptor(number);
    int flags = flags_of(mode);
    if (!descriptor || descriptor->has_stream ||
        (flags ^ descriptor->flags) & (O_ACCMODE | O_APPEND))
        __device_needs_native();
    return stream_over(descriptor);
}

FILE *fmemopen(void *buffer, size_t size, const char *mode) {
    if (flags_of(mode) != O_RDONLY || !buffer || size > INT_MAX)
        __device_needs_native();
    struct descriptor *descriptor = __clc_open(NULL, O_RDONLY);
    *descriptor->file = (struct file){.bytes = buffer, .size = size};
    return stream_over(descriptor);
}

FILE *open_memstream(char **text, size_t *size) {
    FILE *stream = stream_over(__clc_open(NULL, O_WRONLY));
    has_memory_streams = true;
    stream->text = text;
    stream->text_size = size;
    return stream;
}

/* Hands the text of a memory stream to its owner, with a NUL behind it. */
static void publish(FILE *stream) {
    if (!has_memory_streams || !stream->text)
        return;
    struct descriptor *descriptor = stream->descriptor;
    if (descriptor->position != descriptor->file->size)
        __device_needs_native();
    __clc_write_byte(descriptor, 0);
    *stream->text_size = descriptor->position = --descriptor->file->size;
    *stream->text = (char *)descriptor->file->bytes;
}

INLINE void detach(FILE *stream) {
    publish(stream);
    __clc_close(stream->descriptor);
    stream->descriptor = NULL;
}

/* Closes a resolved stream, and returns what takes its place. */
static FILE *reopen(const char *name, const char *mode, FILE *old) {
    if (old == STANDARD_OUTPUT)
        __clc_mark_flushed();
    else if (!is_standard(old))
        detach(old);
    FILE *opened = fopen(name, mode);
    if (!opened && old == STANDARD_INPUT) {
        /* Programs go on to read it regardless, and find it closed. */
        __device_input_seek(__device_input_size());
        return NULL;
    }
    if (!opened || is_standard(opened))
        __device_needs_native();
    if (is_standard(old))
        return opened;
    *old = *opened;
    free(opened);
    return old;
}

/* Folded, so that redirecting one standard stream costs the others nothing. */
FOLDED FILE *freopen(const char *name, const char *mode, FILE *stream) {
    FILE *opened = reopen(name, mode, resolve(stream));
    if (stream == STANDARD_INPUT)
        __clc_stdin_file = opened;
    else if (stream == STANDARD_OUTPUT)
        __clc_stdout_file = opened;
    else if (stream == STANDARD_ERROR)
        __clc_stderr_file = opened;
    return opened ? stream : NULL;
}

int fclose(FILE *stream) {
    FILE *resolved = resolve(stream);
    if (resolved == STANDARD_INPUT) {
        __device_input_seek(__device_input_size());
    } else if (resolved == STANDARD_OUTPUT) {
        __clc_mark_flushed();
        if (__clc_stdout_closed_at)
            __device_needs_native();
        __clc_stdout_closed_at = __device_output_count() + 1;
    } else if (resolved != STANDARD_ERROR) {
        if (!is_file(resolved) || !resolved->descriptor->has_stream)
            __device_crash();
        /* A standard stream outlives its file, and then reads as empty. */
        if (resolved == stream) {
            detach(stream);
            free(stream);
        } else {
            resolved->descriptor->flags = O_RDONLY;
            resolved->descriptor->buffer = BUFFER_EMPTY;
            resolved->at_end = true;
        }
    }
    return 0;
}

int fileno(FILE *stream) {
    return is_standard(stream) ? (stream == STANDARD_OUTPUT) + 2 * (stream == STANDARD_ERROR)
                               : stream->descriptor->number;
}

/* False if the stream cannot be read now. */
OUT_OF_LINE static bool start_reading(FILE *stream) {
    struct descriptor *descriptor = stream->descriptor;
    if (!can_read(descriptor)) {
        errno = EBADF;
        stream->failed = true;
        return false;
    }
    __clc_require_coherent(descriptor->file, descriptor, false);
    descriptor->buffer = BUFFER_READ_AHEAD;
    return true;
}

int __clc_file_get(FILE *stream) {
    struct descriptor *descriptor = stream->descriptor;
    if (descriptor->buffer != BUFFER_READ_AHEAD && (stream->at_end || !start_reading(stream)))
        return EOF;
    int byte = read_byte(descriptor);
    if (byte < 0) {
        stream->at_end = true;
        descriptor->buffer = BUFFER_EMPTY;
    }
    return byte;
}

void __clc_file_put(FILE *stream, int byte) {
    struct descriptor *descriptor = stream->descriptor;
    if (descriptor->buffer != BUFFER_UNWRITTEN) {
        if (!can_write(descriptor) || stream->pushback.count)
            __device_needs_native();
        __clc_require_coherent(descriptor->file, descriptor, true);
        descriptor->buffer = stream->unbuffered ? BUFFER_EMPTY : BUFFER_UNWRITTEN;
    }
    __clc_write_byte(descriptor, byte);
}

void __clc_file_step_back(FILE *stream) {
    stream->descriptor->position--;
}

unsigned __clc_file_position(FILE *stream) {
    return stream->descriptor->position;
}

void __clc_file_flush(FILE *stream) {
    if (stream)
        publish(stream);
    for (struct descriptor *open = __clc_descriptors; open; open = open->next)
        if (open->buffer == BUFFER_UNWRITTEN && (!stream || stream->descriptor == open))
            open->buffer = BUFFER_EMPTY;
}

/* Positions in standard output depend on what it is connected to. */
INLINE FILE *seekable(FILE *stream) {
    stream = resolve(stream);
    if (stream != STANDARD_INPUT && !is_file(stream))
        __device_needs_native();
    return stream;
}

long ftell(FILE *stream) {
    stream = seekable(stream);
    long position =
        stream == STANDARD_INPUT ? __device_input_position() : __clc_file_position(stream);
    return position - pushback_of(stream)->count;
}

int fseek(FILE *stream, long offset, int whence) {
    stream = seekable(stream);
    offset -= whence == SEEK_CUR ? pushback_of(stream)->count : 0;
    if ((stream == STANDARD_INPUT ? __clc_seek_input(offset, whence)
                                  : __clc_seek(stream->descriptor, offset, whence)) < 0)
        return -1;
    if (__clc_pushback_used)
        *pushback_of(stream) = (struct pushback){0};
    if (stream == STANDARD_INPUT) {
        __clc_stdin_at_end = false;
    } else {
        stream->at_end = false;
        __clc_file_flush(stream);
    }
    return 0;
}

int fseeko(FILE *stream, off_t offset, int whence) {
    return fseek(stream, offset, whence);
}

off_t ftello(FILE *stream) {
    return ftell(stream);
}

void rewind(FILE *stream) {
    fseek(stream, 0, SEEK_SET);
    clearerr(stream);
}

int fgetpos(FILE *stream, fpos_t *position) {
    position->__position = ftell(stream);
    return 0;
}

int fsetpos(FILE *stream, const fpos_t *position) {
    return fseek(stream, position->__position, SEEK_SET);
}
