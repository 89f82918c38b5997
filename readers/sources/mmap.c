/* One mapping of the whole file, read as memory. No byte is copied. */
#include "mapping_guard.h"
#include "plugin/registry.h"
#include "read/input.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>

/* Pages behind the reader are given back in steps of this size, which keeps resident memory flat. */
#define RELEASE_STEP ((int64_t)(16 * MIB))
/* So that the record across a step has usually been read by then. */
#define RELEASE_LAG ((int64_t)MIB)
#define PAGE_TABLE_SPAN (2 * MIB)

typedef struct {
    byte_stream stream;
    byte_stream *windows; /* a memory source over the mapping */
    byte_input mapped;    /* its `memory` is NULL while nothing is mapped */
    int64_t position;
    int64_t needed_from;
    int64_t released;  /* for good; like the next, a multiple of RELEASE_STEP */
    int64_t last_step; /* the end of the latest release */
    mapping_guard *guard;
} mapped_stream;

static bool has_faulted(const byte_stream *stream) {
    const mapped_stream *self = (const mapped_stream *)stream;
    return self->mapped.memory && guard_has_faulted(self->guard);
}

static void release(mapped_stream *self, int64_t until) {
    until = MIN(until, self->mapped.length);
    if (until > self->released)
        madvise((uint8_t *)self->mapped.memory + self->released, (size_t)(until - self->released),
                MADV_DONTNEED);
}

static int64_t step_before(int64_t position) {
    return position / RELEASE_STEP * RELEASE_STEP;
}

static void forget(byte_stream *stream, int64_t position) {
    ((mapped_stream *)stream)->needed_from = position;
}

static bool next(byte_stream *stream, byte_window *window, splitscan_error *error) {
    mapped_stream *self = (mapped_stream *)stream;
    int64_t step = step_before(self->position - RELEASE_LAG);
    if (step > self->last_step) {
        release(self, step);
        /* The pages of a long record come back when the caller reads it, so they are released again later. */
        self->released = MIN(step, step_before(self->needed_from));
        self->last_step = step;
    }
    bool fine = !self->mapped.memory || self->windows->next(self->windows, window, error);
    self->position += (int64_t)window->length;
    return fine;
}

static bool seek(byte_stream *stream, int64_t *position, splitscan_error *error) {
    mapped_stream *self = (mapped_stream *)stream;
    bool fine = self->windows->seek(self->windows, position, error);
    int64_t step = step_before(*position);
    if (step != self->released && self->position > 0)
        release(self, self->position + RELEASE_STEP);
    self->released = self->last_step = step;
    self->position = *position;
    return fine;
}

static void destroy(byte_stream *stream) {
    mapped_stream *self = (mapped_stream *)stream;
    guard_release(self->guard);
    self->windows->destroy(self->windows);
    free(self);
}

static byte_stream *create(const source_settings *settings, splitscan_error *error) {
    mapped_stream *self = allocate(1, sizeof *self, error);
    if (!self)
        return NULL;
    *self = (mapped_stream){.stream = {.next = next, .seek = seek, .destroy = destroy, .forget = forget},
                            .windows = memory_source.create(settings, error)};
    if (self->windows)
        return &self->stream;
    free(self);
    return NULL;
}

static void detach(byte_stream *stream) {
    mapped_stream *self = (mapped_stream *)stream;
    if (!self->mapped.memory)
        return;
    guard_unwatch(self->guard);
    munmap((void *)self->mapped.memory, (size_t)self->mapped.length);
    self->mapped.memory = NULL;
}

static uint8_t *map_near(uint8_t *hint, size_t length, int descriptor) {
    return mmap(hint, length, PROT_READ, MAP_SHARED, descriptor, 0);
}

/* A fault maps a large folio whole only if it lies within one page table. Most file systems align a mapping
 * for that. Overlayfs does not, so this finds room for a longer one and asks for an aligned address in it. */
static void *map_aligned(size_t length, int descriptor) {
    uint8_t *mapping = map_near(NULL, length, descriptor);
    if (mapping == MAP_FAILED || (uintptr_t)mapping % PAGE_TABLE_SPAN == 0 || length < 2 * PAGE_TABLE_SPAN)
        return mapping;
    munmap(mapping, length);
    uint8_t *room = map_near(NULL, length + PAGE_TABLE_SPAN, descriptor);
    if (room == MAP_FAILED)
        return map_near(NULL, length, descriptor);
    munmap(room, length + PAGE_TABLE_SPAN);
    return map_near(room + -(uintptr_t)room % PAGE_TABLE_SPAN, length, descriptor);
}

static bool map_file(mapped_stream *self, int descriptor, splitscan_error *error) {
    if (!self->guard)
        self->guard = guard_acquire(error);
    if (!self->guard)
        return false;
    void *mapping = map_aligned((size_t)self->mapped.length, descriptor);
    if (mapping == MAP_FAILED)
        return FAIL_ERRNO(error, errno, "cannot map");
    self->mapped.memory = mapping;
    if (guard_watch(self->guard, mapping, (size_t)self->mapped.length, error))
        return true;
    detach(&self->stream);
    return false;
}

static bool attach(byte_stream *stream, const byte_input *input, int64_t likely_end, splitscan_error *error) {
    mapped_stream *self = (mapped_stream *)stream;
    self->mapped = (byte_input){.kind = INPUT_MEMORY, .length = input->length};
    self->position = self->released = 0;
    return memory_source.attach(self->windows, &self->mapped, likely_end, error) &&
           (input->length == 0 || map_file(self, input->descriptor, error));
}

const source_type mmap_source = {.create = create,
                                 .attach = attach,
                                 .detach = detach,
                                 .has_faulted = has_faulted,
                                 .defaults = {.buffer = 2 * MIB}};
