/* Windows into the caller's memory. No byte is copied. */
#include "input.h"
#include "plugin/registry.h"

#include <stdlib.h>

typedef struct {
    byte_stream stream;
    const byte_input *input;
    int64_t position;
    size_t window_size;
} memory_stream;

static bool next(byte_stream *stream, byte_window *window, splitscan_error *error) {
    (void)error;
    memory_stream *self = (memory_stream *)stream;
    size_t length = MIN(self->window_size, (size_t)(self->input->length - self->position));
    *window = (byte_window){.data = self->input->memory + self->position, .length = length, .lasting = true};
    self->position += (int64_t)length;
    return true;
}

static bool seek(byte_stream *stream, int64_t *position, splitscan_error *error) {
    (void)error;
    memory_stream *self = (memory_stream *)stream;
    self->position = *position = MIN(MAX(*position, 0), self->input->length);
    return true;
}

static void destroy(byte_stream *stream) {
    free(stream);
}

static byte_stream *create(const source_settings *settings, splitscan_error *error) {
    memory_stream *self = allocate(1, sizeof *self, error);
    if (self)
        *self = (memory_stream){.stream = {.next = next, .seek = seek, .destroy = destroy},
                                .window_size = settings->buffer};
    return (byte_stream *)self;
}

static bool attach(byte_stream *stream, const byte_input *input, int64_t likely_end, splitscan_error *error) {
    (void)likely_end, (void)error;
    ((memory_stream *)stream)->input = input;
    return true;
}

const source_type memory_source = {.create = create, .attach = attach, .defaults = {.buffer = 2 * MIB}};
