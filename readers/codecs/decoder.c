#include "decoder.h"

#include <inttypes.h>
#include <stdlib.h>

#define OUTPUT_SIZE (256 * KIB)

bool fail_damaged(const char *format, int64_t offset, const char *cause, splitscan_error *error) {
    return FAIL(error, DATA, "damaged %s data near offset %" PRId64 ": %s", format, offset, cause);
}

bool fail_cut_short(const char *format, int64_t offset, splitscan_error *error) {
    return FAIL(error, DATA, "the %s data is cut short at offset %" PRId64, format, offset);
}

bool decoder_next(byte_stream *stream, byte_window *window, splitscan_error *error) {
    stream_decoder *self = (stream_decoder *)stream;
    byte_cursor *compressed = self->compressed;
    if (!buffer_reserve(&self->output, OUTPUT_SIZE, error))
        return false;
    window->data = self->output.data;
    while (window->length == 0) {
        if (!cursor_need(compressed, self->position, self->position + 1, error))
            return false;
        bool has_input = self->position < compressed->end;
        if (!has_input && self->may_end)
            return true;
        const uint8_t *in = cursor_at(compressed, self->position);
        decode_step step = {in, cursor_at(compressed, compressed->end), self->output.data,
                            self->output.data + OUTPUT_SIZE};
        if (!self->step(self, &step, error))
            return false;
        self->position += step.in - in;
        window->length = (size_t)(step.out - window->data);
        if (!has_input && !window->length && !self->may_end)
            return fail_cut_short(self->format, self->position, error);
    }
    return true;
}

static bool stay_at_beginning(byte_stream *stream, int64_t *position, splitscan_error *error) {
    (void)stream, (void)error;
    *position = 0;
    return true;
}

void *decoder_new(size_t size, const char *format, void (*destroy)(byte_stream *), splitscan_error *error) {
    stream_decoder *self = allocate(1, size, error);
    if (self)
        *self = (stream_decoder){.stream = {decoder_next, stay_at_beginning, destroy}, .format = format};
    return self;
}

void decoder_free(byte_stream *stream) {
    free(((stream_decoder *)stream)->output.data);
    free(stream);
}

void decoder_attach(stream_decoder *self, const codec_input *input) {
    self->compressed = input->compressed;
    self->position = 0;
    self->may_end = true;
}
