/* read() into one block, or into another once a consumer keeps that. It also serves pipes and callbacks,
 * under every backend. */
#include "input.h"
#include "plugin/registry.h"

#include <stdlib.h>

typedef struct {
    byte_stream stream;
    const byte_input *input;
    int64_t position;
    int64_t likely_end;
    size_t size;
    text_block *block; /* NULL until the first read */
    size_t filled;     /* of the block */
} read_stream;

/* Where the next read goes: over the last one, or after it if a consumer keeps that. */
static uint8_t *find_room(read_stream *self, splitscan_error *error) {
    size_t taken = self->block && block_is_kept(self->block) ? roundup(self->filled, PAGE_ALIGNMENT) : 0;
    if (self->block && taken + self->size <= self->block->memory.capacity)
        return self->block->memory.data + taken;
    block_give_back(self->block);
    self->block = block_take(self->input->thread, self->size, error);
    if (!self->block)
        return NULL;
    claim_release(&self->block->claim); /* it is part of the thread's fixed share */
    return self->block->memory.data;
}

static bool next(byte_stream *stream, byte_window *window, splitscan_error *error) {
    read_stream *self = (read_stream *)stream;
    uint8_t *target = find_room(self, error);
    if (!target)
        return false;
    size_t wanted = (size_t)(read_ahead_limit(self->position, self->likely_end) - self->position);
    if (!input_read(self->input, self->position, target, MIN(wanted, self->size), &window->length, error))
        return false;
    window->data = target;
    window->block = self->block;
    self->filled = (size_t)(target - self->block->memory.data) + window->length;
    self->position += (int64_t)window->length;
    return true;
}

static bool seek(byte_stream *stream, int64_t *position, splitscan_error *error) {
    (void)error;
    ((read_stream *)stream)->position = *position = MAX(*position, 0);
    return true;
}

static void destroy(byte_stream *stream) {
    block_give_back(((read_stream *)stream)->block);
    free(stream);
}

static byte_stream *create(const source_settings *settings, splitscan_error *error) {
    read_stream *self = allocate(1, sizeof *self, error);
    if (!self)
        return NULL;
    *self =
        (read_stream){.stream = {.next = next, .seek = seek, .destroy = destroy}, .size = settings->buffer};
    return &self->stream;
}

static bool attach(byte_stream *stream, const byte_input *input, int64_t likely_end, splitscan_error *error) {
    (void)error;
    ((read_stream *)stream)->input = input;
    ((read_stream *)stream)->likely_end = likely_end;
    return true;
}

/* Twice the size reads 1% faster on a Zen 3, but a new reader's page faults then cost a file of 2 MiB 15%. */
const source_type read_source = {.create = create, .attach = attach, .defaults = {.buffer = 128 * KIB}};
