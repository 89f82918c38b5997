#include "block_framing.h"

#include <endian.h>
#include <inttypes.h>
#include <string.h>

/* Hadoop writes chunks of at most its codec buffer size, 256 KiB by default. */
#define MAX_CHUNK (64 * MIB)
/* No chunk of either format grows more than this many times. */
#define MAX_EXPANSION 256

/* Returns NULL on failure. */
static const uint8_t *take(stream_decoder *decoder, size_t size, splitscan_error *error) {
    int64_t start = decoder->position;
    decoder->position += (int64_t)size;
    if (!cursor_need(decoder->compressed, start, decoder->position, error))
        return NULL;
    if (decoder->compressed->end >= decoder->position)
        return cursor_at(decoder->compressed, start);
    fail_cut_short(decoder->format, decoder->compressed->end, error);
    return NULL;
}

static bool take_length(stream_decoder *decoder, size_t *length, splitscan_error *error) {
    uint32_t big_endian;
    const uint8_t *bytes = take(decoder, sizeof big_endian, error);
    if (!bytes)
        return false;
    memcpy(&big_endian, bytes, sizeof big_endian);
    *length = be32toh(big_endian);
    return true;
}

static bool decode_next_chunk(framed_decoder *self, byte_window *window, splitscan_error *error) {
    stream_decoder *decoder = &self->decoder;
    int64_t start = decoder->position;
    size_t size;
    if (!take_length(decoder, &size, error))
        return false;
    if (size > MAX_CHUNK)
        return FAIL(error, DATA,
                    "the chunk at offset %" PRId64
                    " is past the limit of 64 MiB: this is damaged, or is not %s in "
                    "Hadoop's block framing",
                    start, decoder->format);
    const uint8_t *chunk = take(decoder, size, error);
    size_t length = MIN(self->text_left, MIN(size * MAX_EXPANSION, MAX_CHUNK));
    if (!chunk || !buffer_reserve(&decoder->output, length, error))
        return false;
    if (size == 0 || !self->decode_chunk(chunk, size, decoder->output.data, &length))
        return fail_damaged(decoder->format, start, "a chunk does not decode", error);
    self->text_left -= length;
    *window = (byte_window){.data = decoder->output.data, .length = length};
    return true;
}

static bool next(byte_stream *stream, byte_window *window, splitscan_error *error) {
    framed_decoder *self = (framed_decoder *)stream;
    stream_decoder *decoder = &self->decoder;
    while (window->length == 0) {
        if (!cursor_need(decoder->compressed, decoder->position, decoder->position + 1, error))
            return false;
        if (!self->text_left && decoder->position == decoder->compressed->end)
            return true;
        if (self->text_left ? !decode_next_chunk(self, window, error)
                            : !take_length(decoder, &self->text_left, error))
            return false;
    }
    return true;
}

void framing_attach(framed_decoder *self, const codec_input *input) {
    decoder_attach(&self->decoder, input);
    self->decoder.stream.next = next;
    self->text_left = 0;
}
