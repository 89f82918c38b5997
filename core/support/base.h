/* What every file of the library uses: errors, sizes and growing buffers. */
#pragma once

#include "splitscan.h"

#include <sys/param.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* An end that is not known yet. It leaves room to add lengths without overflow. */
#define UNBOUNDED (INT64_MAX / 2)

void error_set(splitscan_error *error, splitscan_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4), cold));
void error_set_errno(splitscan_error *error, int number, const char *format, ...)
    __attribute__((format(printf, 3, 4), cold));
/* Puts "PATH: " before the message. Lower layers leave the path to whoever knows it. */
void error_name(splitscan_error *error, const char *path);

/* Internal calls return false on failure, so these make `return FAIL(...)` work. */
#define FAIL(error, status, ...) (error_set(error, SPLITSCAN_ERROR_##status, __VA_ARGS__), false)
#define FAIL_ERRNO(error, number, ...) (error_set_errno(error, number, __VA_ARGS__), false)
#define FAIL_MEMORY(error) FAIL(error, MEMORY, "out of memory")

static inline void error_clear(splitscan_error *error) {
    error->status = SPLITSCAN_OK;
    error->message[0] = '\0';
}

/* Zeroed memory, or NULL with the error set. */
void *allocate(size_t count, size_t size, splitscan_error *error);

/* Memory for I/O, not zeroed, aligned as O_DIRECT needs. */
#define PAGE_ALIGNMENT (4 * KIB)
void *allocate_pages(size_t size, splitscan_error *error);
/* The same, backed by huge pages where the kernel has them. */
void *allocate_huge_pages(size_t size, splitscan_error *error);
void free_huge_pages(void *memory, size_t size);

typedef struct {
    uint8_t *data;
    size_t capacity;
} buffer;

/* Grows by doubling and keeps the content. */
bool buffer_reserve(buffer *target, size_t size, splitscan_error *error);

/* Makes room in a growing array for the item at index `count`. `items` is the address of its pointer. */
bool array_make_room(void *items, size_t count, size_t item_size, splitscan_error *error);
