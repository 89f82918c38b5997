/* Allocations that set the error when they fail. */
#pragma once

#include "error.h"

/* Zeroed memory, or NULL with the error set. */
void *allocate(size_t count, size_t size, splitscan_error *error);

/* Memory for I/O, not zeroed, aligned as O_DIRECT needs. */
#define PAGE_ALIGNMENT (4 * KIB)
void *allocate_pages(size_t size, splitscan_error *error);
void free_pages(void *memory);
/* The same, backed by huge pages where the kernel has them. */
void *allocate_huge_pages(size_t size, splitscan_error *error);
void free_huge_pages(void *memory, size_t size);

typedef struct {
    uint8_t *data;
    size_t capacity;
} buffer;

/* Grows by doubling and keeps the content. */
bool buffer_reserve(buffer *target, size_t size, splitscan_error *error);
