#include "posix/files.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FIRST_DESCRIPTOR = 3, LARGEST_FILE = 1 << 29 };

/* A name whose meaning is known. Its file is null if there is none. */
struct entry {
    struct entry *next;
    struct file *file;
    char name[];
};

struct descriptor *__clc_descriptors;
static struct entry *entries;

static struct file *new_file(unsigned table_offset, unsigned size) {
    struct file *file = malloc(sizeof *file);
    *file = (struct file){.table_offset = table_offset, .size = size};
    return file;
}

static struct entry *add_entry(const char *name, struct file *file) {
    struct entry *entry = malloc(sizeof *entry + strlen(name) + 1);
    entry->next = entries;
    entry->file = file;
    strcpy(entry->name, name);
    return entries = entry;
}

INLINE const char *without_dot(const char *name) {
    while (name[0] == '.' && name[1] == '/' && name[2] && name[2] != '/')
        name += 2;
    return name;
}

static struct entry *from_table(const char *name) {
    for (unsigned at = 0, end = __device_files_size(); at < end;) {
        while (__device_files_byte(at) == '.' && __device_files_byte(at + 1) == '/')
            at += 2;
        bool same = true;
        int byte;
        const char *cursor = name;
        do {
            byte = __device_files_byte(at++);
            same = same && byte == (unsigned char)*cursor++;
        } while (byte);
        unsigned size = 0;
        for (int shift = 0; shift < 32; shift += 8)
            size |= (unsigned)__device_files_byte(at++) << shift;
        bool is_absent = size == DEVICE_FILE_ABSENT;
        if (same)
            return add_entry(name, is_absent ? NULL : new_file(at, size));
        at += is_absent ? 0 : size;
    }
    return NULL;
}

/* A name right in the case's folder, where it may always write. */
INLINE bool is_local(const char *name) {
    return *name && !strchr(name, '/') && name[strspn(name, ".")] && strlen(name) <= NAME_MAX;
}

/* `replaces` says that it does not matter whether a file of this name exists. */
OUT_OF_LINE static struct entry *look_up(const char *name, bool replaces) {
    name = without_dot(name);
    for (struct entry *entry = entries; entry; entry = entry->next)
        if (!strcmp(entry->name, name))
            return entry;
    struct entry *listed = from_table(name);
    if (listed)
        return listed;
    if (!replaces || !is_local(name))
        __device_needs_native();
    return add_entry(name, NULL);
}

INLINE void *fail_with_null(int error) {
    errno = error;
    return NULL;
}

struct file *__clc_find_file(const char *name) {
    struct file *file = *name ? look_up(name, false)->file : NULL;
    return file ? file : fail_with_null(ENOENT);
}

OUT_OF_LINE void __clc_require_coherent(const struct file *file, const struct descriptor *except,
                                        bool writes) {
    for (const struct descriptor *other = __clc_descriptors; other; other = other->next)
        if (other != except && other->file == file && other->buffer != BUFFER_EMPTY &&
            (writes || other->buffer == BUFFER_UNWRITTEN))
            __device_needs_native();
}

static struct file *file_to_open(const char *name, int flags) {
    if (!name || !strcmp(name, "/dev/null")) {
        struct file *file = new_file(0, 0);
        file->discards = name;
        return file;
    }
    if (!*name)
        return fail_with_null(ENOENT);
    bool creates = flags & O_CREAT, exclusive = creates && flags & O_EXCL;
    struct entry *entry = look_up(name, creates && flags & O_TRUNC && !exclusive);
    if (!entry->file)
        return creates ? entry->file = new_file(0, 0) : fail_with_null(ENOENT);
    if (exclusive)
        return fail_with_null(EEXIST);
    if (flags & O_TRUNC) {
        __clc_require_coherent(entry->file, NULL, true);
        entry->file->size = 0;
    }
    return entry->file;
}

OUT_OF_LINE struct descriptor *__clc_open(const char *name, int flags) {
    /* The native limit depends on the machine, and is rarely below this. */
    enum { MOST_DESCRIPTORS = 250 };
    struct file *file = file_to_open(name, flags);
    if (!file)
        return NULL;
    struct descriptor **link = &__clc_descriptors;
    int number = FIRST_DESCRIPTOR;
    for (; *link && (*link)->number == number; link = &(*link)->next)
        number++;
    if (number > MOST_DESCRIPTORS)
        __device_needs_native();
    struct descriptor *descriptor = malloc(sizeof *descriptor);
    *descriptor = (struct descriptor){file, *link, number, flags};
    return *link = descriptor;
}

struct descriptor *__clc_descriptor(int number) {
    for (struct descriptor *descriptor = __clc_descriptors; descriptor;
         descriptor = descriptor->next)
        if (descriptor->number == number)
            return descriptor;
    return fail_with_null(EBADF);
}

void __clc_close(struct descriptor *descriptor) {
    struct descriptor **link = &__clc_descriptors;
    while (*link != descriptor)
        link = &(*link)->next;
    *link = descriptor->next;
    free(descriptor);
}

OUT_OF_LINE static void make_room(struct file *file, unsigned position) {
    enum { LEAST_CAPACITY = 56 };
    file->capacity = LEAST_CAPACITY + (position > file->size ? position : file->size) * 3 / 2;
    bool is_in_table = !file->bytes;
    file->bytes = realloc(file->bytes, file->capacity);
    for (unsigned index = 0; is_in_table && index < file->size; index++)
        file->bytes[index] = __device_files_byte(file->table_offset + index);
}

void __clc_write_byte(struct descriptor *descriptor, int byte) {
    struct file *file = descriptor->file;
    if (file->discards)
        return;
    unsigned position = descriptor->flags & O_APPEND ? file->size : descriptor->position;
    if (position >= file->capacity)
        make_room(file, position);
    for (; file->size <= position; file->size++)
        file->bytes[file->size] = 0;
    file->bytes[position] = byte;
    descriptor->position = position + 1;
}

static long seek_target(unsigned position, unsigned size, long offset, int whence) {
    long target = offset + (whence == SEEK_CUR ? position : whence == SEEK_END ? size : 0);
    if (target > LARGEST_FILE || (unsigned)whence > SEEK_END)
        __device_needs_native();
    return target < 0 ? fail(EINVAL) : target;
}

long __clc_seek(struct descriptor *descriptor, long offset, int whence) {
    if (whence == SEEK_END)
        __clc_require_coherent(descriptor->file, descriptor, false);
    long target = seek_target(descriptor->position, descriptor->file->size, offset, whence);
    if (target >= 0)
        descriptor->position = target;
    return target;
}

long __clc_seek_input(long offset, int whence) {
    long target = seek_target(__device_input_position(), __device_input_size(), offset, whence);
    if (target > __device_input_size())
        __device_needs_native();
    if (target >= 0)
        __device_input_seek(target);
    return target;
}

int unlink(const char *name) {
    if (!__clc_find_file(name))
        return -1;
    look_up(name, false)->file = NULL;
    return 0;
}

int remove(const char *name) {
    return unlink(name);
}

int rename(const char *from, const char *to) {
    struct file *file = __clc_find_file(from);
    if (!file)
        return -1;
    unlink(from);
    look_up(to, true)->file = file;
    return 0;
}
