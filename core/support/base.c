#include "support/base.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

const char *splitscan_version(void) {
    return SPLITSCAN_VERSION;
}

/* Names may hold line breaks and terminal codes; a message stays one line of text. */
static void store_message(splitscan_error *error, const char *text) {
    char *out = error->message;
    const char *last = error->message + sizeof error->message - sizeof "\\x00";
    for (; *text && out <= last; text++) {
        unsigned char byte = (unsigned char)*text;
        if (byte < ' ' || byte == 0x7f)
            out += sprintf(out, "\\x%02x", byte);
        else
            *out++ = *text;
    }
    *out = '\0';
}

void error_set(splitscan_error *error, splitscan_status status, const char *format, ...) {
    char text[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    error->status = status;
    store_message(error, text);
}

void error_set_errno(splitscan_error *error, int number, const char *format, ...) {
    char text[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    char cause[128];
    error_set(error, number == ENOMEM ? SPLITSCAN_ERROR_MEMORY : SPLITSCAN_ERROR_IO, "%s: %s", text,
              strerror_r(number, cause, sizeof cause));
}

void error_name(splitscan_error *error, const char *path) {
    error_set(error, error->status, "%.4096s: %s", path, error->message);
}

void *allocate(size_t count, size_t size, splitscan_error *error) {
    void *memory = calloc(MAX(count, 1), size);
    if (!memory)
        (void)FAIL_MEMORY(error);
    return memory;
}

void *allocate_pages(size_t size, splitscan_error *error) {
    void *memory = aligned_alloc(PAGE_ALIGNMENT, roundup(size, PAGE_ALIGNMENT));
    if (!memory)
        (void)FAIL_MEMORY(error);
    return memory;
}

#define HUGE_PAGE (2 * MIB)

/* A fresh mapping, since malloc() may hand back memory that already has small pages. */
void *allocate_huge_pages(size_t size, splitscan_error *error) {
    size = roundup(size, HUGE_PAGE);
    uint8_t *area = mmap(NULL, size + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (area == MAP_FAILED) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    size_t before = -(uintptr_t)area % HUGE_PAGE;
    if (before)
        munmap(area, before);
    munmap(area + before + size, HUGE_PAGE - before);
    madvise(area + before, size, MADV_HUGEPAGE);
    return area + before;
}

void free_huge_pages(void *memory, size_t size) {
    if (memory)
        munmap(memory, roundup(size, HUGE_PAGE));
}

bool buffer_reserve(buffer *target, size_t size, splitscan_error *error) {
    if (size <= target->capacity)
        return true;
    /* Doubling stops at 64 MiB steps, so that a huge record does not claim twice its size. */
    size_t capacity = MAX(size, target->capacity + MIN(target->capacity, 64 * MIB));
    uint8_t *data = realloc(target->data, capacity);
    if (!data)
        return FAIL_MEMORY(error);
    *target = (buffer){data, capacity};
    return true;
}

bool array_make_room(void *items, size_t count, size_t item_size, splitscan_error *error) {
    /* The capacity is the next power of two, so it needs no field of its own. */
    if (count & (count - 1))
        return true;
    void *array;
    memcpy(&array, items, sizeof array);
    array = reallocarray(array, MAX(2 * count, 1), item_size);
    if (!array)
        return FAIL_MEMORY(error);
    memcpy(items, &array, sizeof array);
    return true;
}
