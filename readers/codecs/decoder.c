/* The loop that feeds a decoder's steps. */
#include "decoder.h"

#include "decode_ahead.h"

#include <inttypes.h>
#include <stdlib.h>

bool fail_damaged(const char *format, int64_t offset, const char *cause, splitscan_error *error) {
    return FAIL(error, DATA, "damaged %s data near offset %" PRId64 ": %s", format, offset, cause);
}

bool fail_cut_short(const char *format, int64_t offset, splitscan_error *error) {
    return FAIL(error, DATA, "the %s data is cut short at offset %" PRId64, format, offset);
}

static bool take_step(stream_decoder *self, byte_window *window, splitscan_error *error) {
    /* Libraries reserve a whole window, but its pages are touched only as the text comes. */
    size_t held = self->output_size + MIN(self->window_size, self->text_size);
    if (held > UNCLAIMED_SIZE && !claim_raise(self->claim, roundup(held, MIB), error))
        return false;
    if (!self->output || self->output->memory.capacity < self->output_size || block_is_kept(self->output)) {
        block_give_back(self->output);
        self->output = block_take(self->claim->owner, self->output_size, error);
    }
    if (!self->output)
        return false;
    const uint8_t *in = cursor_at(self->compressed, self->position);
    uint8_t *out = self->output->memory.data;
    decode_step step = {in, cursor_at(self->compressed, self->compressed->end), out, out + self->output_size};
    self->wanted = 1;
    self->has_all_input = self->compressed->at_end;
    if (!self->step(self, &step, error))
        return false;
    self->position += step.in - in;
    *window = (byte_window){.data = out, .length = (size_t)(step.out - out), .block = self->output};
    self->text_size += window->length;
    return true;
}

static text_block *hand_over(byte_stream *stream) {
    stream_decoder *self = (stream_decoder *)stream;
    text_block *block = self->output;
    self->output = NULL;
    return block;
}

static bool next(byte_stream *stream, byte_window *window, splitscan_error *error) {
    stream_decoder *self = (stream_decoder *)stream;
    byte_cursor *compressed = self->compressed;
    while (window->length == 0) {
        bool is_taken = false;
        if (self->at_unit_start && !take_part(self, &is_taken, error))
            return false;
        if (is_taken) {
            *window = (byte_window){
                .data = self->output->text, .length = self->output->length, .block = self->output};
            self->wanted = 1;
            continue;
        }
        int64_t position = self->position;
        int64_t until = position + (int64_t)self->wanted;
        if (!cursor_need(compressed, MAX(position - MAX_STEP_BACK, compressed->start), until, error))
            return false;
        if (position == compressed->end && self->may_end)
            return true;
        bool is_short = compressed->end < until;
        if (!take_step(self, window, error))
            return false;
        bool is_stuck = is_short && !window->length && self->position == position;
        if (is_stuck && !(position == compressed->end && self->may_end))
            return fail_cut_short(self->format, compressed->end, error);
    }
    return true;
}

static bool stay_at_beginning(byte_stream *stream, int64_t *position, splitscan_error *error) {
    (void)stream, (void)error;
    *position = 0;
    return true;
}

void *decoder_new(size_t size, const char *format, step_function *step, void (*destroy)(byte_stream *),
                  splitscan_error *error) {
    stream_decoder *self = allocate(1, size, error);
    if (self)
        *self = (stream_decoder){
            .stream = {.next = next, .seek = stay_at_beginning, .destroy = destroy, .hand_over = hand_over},
            .format = format,
            .step = step};
    return self;
}

void decoder_detach(byte_stream *stream) {
    stream_decoder *self = (stream_decoder *)stream;
    if (self->guesses.chain)
        parts_clear(self->guesses.chain);
    if (self->output && self->output->memory.capacity > USUAL_BLOCK_SIZE)
        block_give_back(hand_over(stream));
}

void decoder_free(byte_stream *stream) {
    free(((stream_decoder *)stream)->guesses.chain);
    block_give_back(((stream_decoder *)stream)->output);
    free(stream);
}

bool decoder_attach(byte_stream *stream, const codec_input *input, splitscan_error *error) {
    (void)error;
    stream_decoder *self = (stream_decoder *)stream;
    self->compressed = input->compressed;
    self->claim = input->claim;
    self->position = 0;
    self->window_size = self->text_size = 0;
    self->wanted = 1;
    self->output_size = USUAL_BLOCK_SIZE;
    self->may_end = true;
    self->at_unit_start = false;
    self->guesses = (part_guesses){self->guesses.rules, input->stored, .chain = self->guesses.chain};
    return true;
}
