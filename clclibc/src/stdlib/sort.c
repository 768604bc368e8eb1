/* Sorting and searching. Both make glibc's comparisons in glibc's order, so that even a comparison
   that is inconsistent, or that prints, has the same effect. */
#include "common.h"

#include <stdlib.h>

struct array {
    char *base, *spare;
    size_t element;
    /* One of the two is null. */
    __compar_fn_t compare;
    int (*compare_with)(const void *, const void *, void *);
    void *context;
};

INLINE void copy_element(char *target, const char *source, size_t element) {
    if (element == 4)
        __builtin_memcpy(target, source, 4);
    else if (element == 8)
        __builtin_memcpy(target, source, 8);
    else
        __builtin_memcpy(target, source, element);
}

/* Merges the two sorted halves of `count` elements from `first` on. */
INLINE void merge(struct array array, unsigned first, unsigned count) {
    char *start = array.base + first * array.element, *middle = start + count / 2 * array.element;
    char *end = start + count * array.element, *left = start, *right = middle,
         *merged = array.spare;
    do {
        int order = array.compare ? array.compare(left, right)
                                  : array.compare_with(left, right, array.context);
        copy_element(merged, order <= 0 ? left : right, array.element);
        merged += array.element;
        left += order <= 0 ? array.element : 0;
        right += order <= 0 ? 0 : array.element;
    } while ((left < middle) & (right < end));
    __builtin_memmove(start + (merged - array.spare), left, middle - left);
    __builtin_memcpy(start, array.spare, merged - array.spare);
}

/* A top-down merge sort, whose stack is two bits for each level. */
INLINE void sort(struct array array, size_t total) {
    if (total < 2)
        return;
    if (total > INT_MAX || !(array.spare = malloc(total * array.element)))
        __device_needs_native();
    unsigned first = 0, count = total, was_odd = 0, went_right = 0;
    do {
        for (; count > 1; count /= 2) {
            was_odd = was_odd << 1 | (count & 1);
            went_right <<= 1;
        }
        for (; went_right & 1; went_right >>= 1, was_odd >>= 1) {
            count = 2 * count - (was_odd & 1);
            first -= count / 2;
            merge(array, first, count);
        }
        went_right |= count != total;
        first += count;
        count += was_odd & 1;
    } while (went_right & 1);
    free(array.spare);
}

void qsort(void *base, size_t count, size_t element, __compar_fn_t compare) {
    if (count > 1 && !compare)
        __device_crash();
    sort((struct array){.base = base, .element = element, .compare = compare}, count);
}

void qsort_r(void *base, size_t count, size_t element,
             int (*compare)(const void *, const void *, void *), void *context) {
    sort(
        (struct array){
            .base = base, .element = element, .compare_with = compare, .context = context},
        count);
}

void *bsearch(const void *key, const void *base, size_t count, size_t element,
              __compar_fn_t compare) {
    for (size_t low = 0, high = count; low < high;) {
        size_t middle = (low + high) / 2;
        const char *candidate = (const char *)base + middle * element;
        int order = compare(key, candidate);
        if (!order)
            return (void *)candidate;
        low = order > 0 ? middle + 1 : low;
        high = order < 0 ? middle : high;
    }
    return NULL;
}
