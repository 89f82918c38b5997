/* Windows into one mapping of the whole file, or into the caller's memory. No byte is copied. */
#include "mapping_guard.h"
#include "plugin/registry.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>

/* Pages behind the reader are given back in steps of this size, which keeps resident memory flat. They would
 * fault in again if a long record still needed them. */
#define RELEASE_STEP ((int64_t)(16 * MIB))

typedef struct {
    byte_stream stream;
    const byte_input *input;
    const uint8_t *bytes;
    uint8_t *mapping; /* NULL for the caller's memory */
    int64_t position;
    int64_t released; /* a multiple of RELEASE_STEP */
    size_t window_size;
    mapping_guard *guard;
} mapped_stream;

static bool check(byte_stream *stream, bool thorough, splitscan_error *error) {
    const mapped_stream *self = (mapped_stream *)stream;
    if (!self->mapping)
        return true;
    /* A cut within the last page raises no signal: its bytes just turn into zeros. */
    bool tripped = guard_tripped(self->guard);
    if ((thorough || tripped) && !input_check_length(self->input, error))
        return false;
    return !tripped || FAIL(error, CHANGED, "the file was truncated while it was read, or its device failed");
}

static void release(mapped_stream *self, int64_t until) {
    until = MIN(until, self->input->length);
    if (self->mapping && until > self->released)
        madvise(self->mapping + self->released, (size_t)(until - self->released), MADV_DONTNEED);
}

static bool next(byte_stream *stream, byte_window *window, splitscan_error *error) {
    mapped_stream *self = (mapped_stream *)stream;
    int64_t step = self->position / RELEASE_STEP * RELEASE_STEP;
    if (step > self->released && self->position - step >= (int64_t)MIB) {
        release(self, step);
        self->released = step;
    }
    size_t length = MIN(self->window_size, (size_t)(self->input->length - self->position));
    *window = (byte_window){.data = self->bytes + self->position, .length = length, .lasting = true};
    self->position += (int64_t)length;
    return length > 0 || check(stream, true, error);
}

static bool seek(byte_stream *stream, int64_t *position, splitscan_error *error) {
    (void)error;
    mapped_stream *self = (mapped_stream *)stream;
    *position = MIN(MAX(*position, 0), self->input->length);
    int64_t step = *position / RELEASE_STEP * RELEASE_STEP;
    if (step != self->released && self->position > 0)
        release(self, self->position + RELEASE_STEP);
    self->released = step;
    self->position = *position;
    return true;
}

static void destroy(byte_stream *stream) {
    guard_release(((mapped_stream *)stream)->guard);
    free(stream);
}

static byte_stream *create(const source_settings *settings, splitscan_error *error) {
    mapped_stream *self = allocate(1, sizeof *self, error);
    if (self)
        *self = (mapped_stream){.stream = {next, seek, destroy}, .window_size = settings->buffer};
    return (byte_stream *)self;
}

static bool attach_memory(byte_stream *stream, const byte_input *input, int64_t likely_end,
                          splitscan_error *error) {
    (void)likely_end, (void)error;
    mapped_stream *self = (mapped_stream *)stream;
    self->input = input;
    self->bytes = input->length ? input->memory : (const uint8_t *)"";
    self->position = self->released = 0;
    return true;
}

static void detach(byte_stream *stream) {
    mapped_stream *self = (mapped_stream *)stream;
    if (!self->mapping)
        return;
    guard_unwatch(self->guard);
    munmap(self->mapping, (size_t)self->input->length);
    self->mapping = NULL;
}

static bool attach_file(byte_stream *stream, const byte_input *input, int64_t likely_end,
                        splitscan_error *error) {
    mapped_stream *self = (mapped_stream *)stream;
    attach_memory(stream, input, likely_end, error);
    if (input->length == 0)
        return true;
    if (!self->guard && !(self->guard = guard_acquire(error)))
        return false;
    void *mapping = mmap(NULL, (size_t)input->length, PROT_READ, MAP_SHARED, input->descriptor, 0);
    if (mapping == MAP_FAILED)
        return FAIL_ERRNO(error, errno, "cannot map");
    self->bytes = self->mapping = mapping;
    if (guard_watch(self->guard, mapping, (size_t)input->length, error))
        return true;
    detach(stream);
    return false;
}

const source_type mmap_source = {.create = create,
                                 .attach = attach_file,
                                 .detach = detach,
                                 .check = check,
                                 .defaults = {.buffer = 2 * MIB}};
const source_type memory_source = {
    .create = create, .attach = attach_memory, .defaults = {.buffer = 2 * MIB}};
