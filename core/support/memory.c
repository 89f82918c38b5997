/* Plain, aligned and huge-page allocations, and growing buffers. */
#include "memory.h"

#include <stdlib.h>
#include <sys/mman.h>

void *allocate(size_t count, size_t size, splitscan_error *error) {
    void *memory = calloc(MAX(count, 1), size);
    if (!memory)
        (void)FAIL_MEMORY(error);
    return memory;
}

/* What aligned_alloc() frees is smaller than what it asks for. So glibc never learns to keep such a block,
 * and each new reader would fault its buffer in afresh. The address from malloc() is stored before the pages.
 */
void *allocate_pages(size_t size, splitscan_error *error) {
    uint8_t *area = malloc(size + PAGE_ALIGNMENT);
    if (!area) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    void **pages = (void **)(area + PAGE_ALIGNMENT - (uintptr_t)area % PAGE_ALIGNMENT);
    pages[-1] = area;
    return pages;
}

void free_pages(void *memory) {
    if (memory)
        free(((void **)memory)[-1]);
}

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
