/* The heap: a free list for each size class, and fresh memory from the device.

   A block is an 8-byte header and a 16-aligned payload. Small blocks have glibc's sizes, so the
   same small overruns are harmless. All addresses in an arena have the same upper half. */
#include "common.h"

#include <malloc.h>
#include <stdlib.h>

struct header {
    uint32_t size;
    /* In use: the seal of this address and size, which is odd. Free: the next free payload. */
    uint32_t state;
} __attribute__((aligned(8)));

enum {
    ALIGNMENT = 16,
    SMALLEST = 32,
    LARGEST_SMALL = 128,
    SMALL_CLASSES = (LARGEST_SMALL - SMALLEST) / ALIGNMENT + 1,
    /* Four for each doubling from LARGEST_SMALL to 2 GiB. */
    LARGE_CLASSES = 4 * 24,
};

#define LARGEST_REQUEST (1UL << 30)
#define ADDRESS_SPACE (1UL << 47)
/* glibc keeps its links in a freed payload, so reading one after free finds no valid pointer. */
#define FREED_FILL 0xF5EEF5EEF5EEF5EEUL

static uint32_t small_lists[SMALL_CLASSES];
/* Made by the first free of a large block. */
static uint32_t *large_lists;

INLINE struct header *header_of(void *payload) {
    return (struct header *)payload - 1;
}

INLINE uint32_t seal(void *payload, uint32_t size) {
    return ((uint32_t)(uintptr_t)payload ^ size << 8) * 0x9E3779B1U | 1;
}

INLINE void *mark_used(void *payload, uint32_t size) {
    *header_of(payload) = (struct header){size, seal(payload, size)};
    return payload;
}

INLINE uint32_t checked_size(void *payload) {
    if (RARELY((uintptr_t)payload % ALIGNMENT))
        __device_crash();
    struct header header = *header_of(payload);
    if (RARELY(header.state != seal(payload, header.size)))
        __device_crash();
    return header.size;
}

/* The size classes around `size` are 2^step apart. */
INLINE int step_of(uint32_t size) {
    return size <= LARGEST_SMALL ? 4 : 29 - __builtin_clz(size - 1);
}

INLINE uint32_t block_size(uint32_t request) {
    uint32_t size = request + sizeof(struct header);
    return size < SMALLEST ? SMALLEST : (size - 1 | (1U << step_of(size)) - 1) + 1;
}

INLINE uint32_t *small_list(uint32_t size) {
    return &small_lists[(size - SMALLEST) / ALIGNMENT];
}

INLINE uint32_t *large_list(uint32_t size) {
    int step = step_of(size);
    return &large_lists[4 * (step - 5) + ((size - 1) >> step & 3)];
}

/* Between the two limits, success depends on the machine. */
INLINE bool is_refused(size_t request) {
    if (!RARELY(request > LARGEST_REQUEST))
        return false;
    if (request < ADDRESS_SPACE)
        __device_needs_native();
    errno = ENOMEM;
    return true;
}

INLINE void *reuse(uint32_t size) {
    uint32_t first = size <= LARGEST_SMALL ? *small_list(size)
                     : large_lists         ? *large_list(size)
                                           : 0;
    if (!first)
        return NULL;
    void *payload = (void *)((uintptr_t)__device_heap_grow(0) >> 32 << 32 | first);
    struct header header = *header_of(payload);
    if (RARELY(header.size != size))
        __device_crash();
    *(size <= LARGEST_SMALL ? small_list(size) : large_list(size)) = header.state;
    return mark_used(payload, size);
}

INLINE void *fresh(uint32_t size, size_t alignment) {
    uintptr_t payload = (uintptr_t)__device_heap_grow(size) + sizeof(struct header);
    size_t gap = -payload & (alignment - 1);
    if (RARELY(gap))
        __device_heap_grow(gap);
    return mark_used((void *)(payload + gap), size);
}

void *malloc(size_t request) {
    if (is_refused(request))
        return NULL;
    uint32_t size = block_size(request);
    void *payload = reuse(size);
    return payload ? payload : fresh(size, ALIGNMENT);
}

INLINE size_t array_bytes(size_t count, size_t size) {
    return multiply_high(count, size) ? SIZE_MAX : count * size;
}

void *calloc(size_t count, size_t element) {
    size_t request = array_bytes(count, element);
    if (is_refused(request))
        return NULL;
    uint32_t size = block_size(request);
    void *payload = reuse(size);
    return payload ? __builtin_memset(payload, 0, request) : fresh(size, ALIGNMENT);
}

void free(void *payload) {
    if (!payload)
        return;
    uint32_t size = checked_size(payload);
    if (RARELY(size > LARGEST_SMALL && !large_lists))
        large_lists = __device_heap_grow(LARGE_CLASSES * sizeof *large_lists);
    if (size <= LARGEST_SMALL) {
        header_of(payload)->state = *small_list(size);
        *small_list(size) = (uintptr_t)payload;
    } else {
        header_of(payload)->state = *large_list(size);
        *large_list(size) = (uintptr_t)payload;
    }
    ((uint64_t *)payload)[0] = ((uint64_t *)payload)[1] = FREED_FILL;
}

void *realloc(void *payload, size_t request) {
    uint32_t old_size = payload ? checked_size(payload) : 0;
    if (is_refused(request))
        return NULL;
    uint32_t size = block_size(request);
    if (request && size <= old_size)
        return payload;
    if (request && payload && (char *)header_of(payload) + old_size == __device_heap_grow(0)) {
        __device_heap_grow(size - old_size);
        return mark_used(payload, size);
    }
    void *moved = request || !payload ? malloc(request) : NULL;
    if (moved && payload)
        __builtin_memcpy(moved, payload, old_size - sizeof(struct header));
    free(payload);
    return moved;
}

void *reallocarray(void *payload, size_t count, size_t element) {
    return realloc(payload, array_bytes(count, element));
}

void *memalign(size_t alignment, size_t request) {
    if (alignment > LARGEST_REQUEST || alignment & (alignment - 1))
        __device_needs_native();
    if (is_refused(request))
        return NULL;
    if (alignment < ALIGNMENT)
        alignment = ALIGNMENT;
    void *payload = reuse(block_size(request));
    if (payload && !((uintptr_t)payload & (alignment - 1)))
        return payload;
    free(payload);
    return fresh(block_size(request), alignment);
}

void *aligned_alloc(size_t alignment, size_t request) {
    return memalign(alignment, request);
}

int posix_memalign(void **result, size_t alignment, size_t request) {
    if (alignment < sizeof(void *) || alignment & (alignment - 1))
        return EINVAL;
    void *payload = memalign(alignment, request);
    if (!payload)
        return ENOMEM;
    *result = payload;
    return 0;
}
