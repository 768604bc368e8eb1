/* The state of streams, and streams over strings. */
#include "stdio/stream.h"

FILE *stdin = STANDARD_INPUT, *stdout = STANDARD_OUTPUT, *stderr = STANDARD_ERROR;

bool __clc_files_opened;
bool __clc_pushback_used;
struct pushback __clc_stdin_pushback;
bool __clc_stdin_at_end;
unsigned __clc_stdout_closed_at;
FILE *__clc_stdin_file, *__clc_stdout_file, *__clc_stderr_file;

static unsigned flushed_count;
static bool stdout_unbuffered;

FOLDED void __clc_string_open(FILE *storage, char *buffer, size_t size) {
    storage->descriptor = NULL;
    storage->cursor = buffer;
    storage->room = size ? size - 1 : 0;
    storage->terminates = size;
}

FOLDED void __clc_string_close(FILE *stream) {
    if (stream->terminates)
        *stream->cursor = 0;
}

FOLDED void __clc_string_open_read(FILE *storage, const char *text) {
    storage->descriptor = NULL;
    storage->cursor = (char *)text;
}

/* Reading an output stream, or the reverse, fails in ways that are not worth a kernel's room. */
INLINE void require_real(FILE *stream) {
    if (RARELY(!stream))
        __device_crash();
    if (RARELY(is_standard(stream)))
        __device_needs_native();
}

int __clc_other_get(FILE *stream) {
    if (__clc_pushback_used && (stream == STANDARD_INPUT || is_file(stream))) {
        struct pushback *pushback = pushback_of(stream);
        if (pushback->count) {
            int byte = pushback->bytes & 0xFF;
            pushback->bytes >>= 8;
            pushback->count--;
            return byte;
        }
    }
    require_real(stream);
    if (is_file(stream))
        return __clc_file_get(stream);
    int byte = (unsigned char)*stream->cursor;
    stream->cursor += byte != 0;
    return byte ? byte : EOF;
}

void __clc_other_put(FILE *stream, int byte) {
    require_real(stream);
    if (is_file(stream)) {
        __clc_file_put(stream, byte);
    } else if (stream->room) {
        stream->room--;
        *stream->cursor++ = byte;
    }
}

void __clc_push_back(FILE *stream, int byte) {
    struct pushback *pushback = pushback_of(stream);
    if (pushback->count == sizeof pushback->bytes)
        __device_needs_native();
    pushback->bytes = pushback->bytes << 8 | byte;
    pushback->count++;
}

/* Steps back over the latest byte of standard input, if it is `byte`. */
static bool reread(int byte) {
    unsigned position = __device_input_position();
    if (!position || __clc_stdin_pushback.count)
        return false;
    __device_input_seek(position - 1);
    bool same = __device_input() == byte;
    __device_input_seek(position - same);
    return same;
}

int ungetc(int byte, FILE *stream) {
    stream = resolve(stream);
    if (byte == EOF)
        return EOF;
    byte &= 0xFF;
    if (stream == STANDARD_INPUT) {
        __clc_stdin_at_end = false;
        if (reread(byte))
            return byte;
    } else {
        require_real(stream);
        stream->at_end = false;
    }
    __clc_pushback_used = true;
    __clc_push_back(stream, byte);
    return byte;
}

int feof(FILE *stream) {
    stream = resolve(stream);
    return is_standard(stream) ? stream == STANDARD_INPUT && __clc_stdin_at_end : stream->at_end;
}

int ferror(FILE *stream) {
    stream = resolve(stream);
    return !is_standard(stream) && stream->failed;
}

void clearerr(FILE *stream) {
    stream = resolve(stream);
    if (stream == STANDARD_INPUT)
        __clc_stdin_at_end = false;
    else if (!is_standard(stream))
        stream->at_end = stream->failed = false;
}

void __clc_mark_flushed(void) {
    flushed_count = __device_output_count();
}

void __clc_require_flushed(void) {
    if (!stdout_unbuffered && flushed_count != __device_output_count())
        __device_needs_native();
}

int fflush(FILE *stream) {
    stream = resolve(stream);
    if (!stream || stream == STANDARD_OUTPUT)
        __clc_mark_flushed();
    if (__clc_files_opened && !is_standard(stream))
        __clc_file_flush(stream);
    return 0;
}

int setvbuf(FILE *stream, char *buffer, int mode, size_t size) {
    stream = resolve(stream);
    if (mode != _IOFBF && mode != _IOLBF && mode != _IONBF)
        return EOF;
    if (stream == STANDARD_OUTPUT)
        stdout_unbuffered = mode == _IONBF;
    else if (!is_standard(stream))
        stream->unbuffered = mode == _IONBF;
    return 0;
}

void setbuf(FILE *stream, char *buffer) {
    setvbuf(stream, buffer, buffer ? _IOFBF : _IONBF, BUFSIZ);
}

void setlinebuf(FILE *stream) {
    setvbuf(stream, NULL, _IOLBF, 0);
}

void flockfile(FILE *stream) {}

void funlockfile(FILE *stream) {}
