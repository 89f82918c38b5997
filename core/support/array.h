/* Growing arrays. The programs use this too. */
#pragma once

#include "sizes.h"

#include <stdlib.h>
#include <string.h>

/* Adds a zeroed item and returns it. If memory runs out it returns NULL, and the array stays as it was. */
#define ARRAY_APPEND(items, count)                                                                           \
    ((__typeof__(items))array_append(&(items), &(count), sizeof(__typeof__(*(items)))))

static inline void *array_append(void *items, size_t *count, size_t item_size) {
    char *array;
    memcpy(&array, items, sizeof array);
    /* The capacity is the next power of two, so it needs no field of its own. */
    if ((*count & (*count - 1)) == 0)
        array = reallocarray(array, MAX(2 * *count, 1), item_size);
    if (!array)
        return NULL;
    memcpy(items, &array, sizeof array);
    return memset(array + (*count)++ * item_size, 0, item_size);
}
