/* What the device runtime gives to clclibc, and what it calls in it. */
#ifndef CLCLIBC_DEVICE_H
#define CLCLIBC_DEVICE_H

#include <stddef.h>

#define DEVICE_CALL(name) __attribute__((import_module("device"), import_name(#name)))

/* Standard output. Each byte is compared or stored at once. */
DEVICE_CALL(output) void __device_output(int byte);
DEVICE_CALL(output_count) unsigned __device_output_count(void);

/* Standard input. Reading gives the next byte, or -1 at the end without moving. */
DEVICE_CALL(input) int __device_input(void);
DEVICE_CALL(input_size) unsigned __device_input_size(void);
DEVICE_CALL(input_position) unsigned __device_input_position(void);
DEVICE_CALL(input_seek) void __device_input_seek(unsigned position);

/* The files that the case may open, one after the other: the name as the user wrote it, a NUL,
   the size in four little-endian bytes, the content. */
#define DEVICE_FILE_ABSENT 0xFFFFFFFFu /* as a size: known not to exist, in a folder that does */
DEVICE_CALL(files_size) unsigned __device_files_size(void);
DEVICE_CALL(files_byte) int __device_files_byte(unsigned position);

/* Extends the heap with zeroed bytes and returns its old end, which starts 16-aligned. It never
   fails: a case that outgrows its arena is run again in a larger one. */
DEVICE_CALL(heap_grow) void *__device_heap_grow(size_t bytes);

DEVICE_CALL(exit) _Noreturn void __device_exit(int status);
/* The native build would die here, or its behaviour is undefined. */
DEVICE_CALL(crash) _Noreturn void __device_crash(void);
/* Only the native build can give the true answer. */
DEVICE_CALL(needs_native) _Noreturn void __device_needs_native(void);

/* The runtime calls this for each case. It returns the exit status. */
int __clc_start(int argc, char **argv);

/* The translator supplies this: the program's main, whatever its own signature. */
int __clc_main(int argc, char **argv, char **environment);

#endif
