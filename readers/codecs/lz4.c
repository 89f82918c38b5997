/* LZ4, in Hadoop's block framing or in the frames that the lz4 tool writes. */
#include "block_framing.h"

#include <endian.h>
#include <lz4.h>
#include <lz4frame.h>
#include <string.h>

#define FRAME_MAGIC 0x184d2204U
#define SKIPPABLE_FRAME_MAGIC 0x184d2a50U /* with any last digit */

typedef struct {
    framed_decoder framed;
    LZ4F_dctx *context;
    bool in_frame;
} lz4_decoder;

static bool decode_chunk(const uint8_t *chunk, size_t size, uint8_t *text, size_t *length) {
    int result = LZ4_decompress_safe((const char *)chunk, (char *)text, (int)size, (int)*length);
    *length = (size_t)result;
    return result >= 0;
}

static bool frame_step(stream_decoder *decoder, decode_step *step, splitscan_error *error) {
    size_t used = (size_t)(step->in_end - step->in);
    size_t made = (size_t)(step->out_end - step->out);
    lz4_decoder *self = (lz4_decoder *)decoder;
    size_t result = LZ4F_decompress(self->context, step->out, &made, step->in, &used, NULL);
    self->in_frame = result != 0;
    if (LZ4F_isError(result))
        return fail_damaged(decoder->format, decoder->position, LZ4F_getErrorName(result), error);
    step->in += used;
    step->out += made;
    decoder->may_end = result == 0;
    return true;
}

static void destroy(byte_stream *stream) {
    LZ4F_freeDecompressionContext(((lz4_decoder *)stream)->context);
    decoder_free(stream);
}

static byte_stream *create(splitscan_error *error) {
    return decoder_new(sizeof(lz4_decoder), "lz4", destroy, error);
}

/* A context may be left inside a frame, and resetting it does not clear everything in liblz4 1.9. */
static bool renew_context(lz4_decoder *self, splitscan_error *error) {
    if (self->in_frame) {
        LZ4F_freeDecompressionContext(self->context);
        self->context = NULL;
        self->in_frame = false;
    }
    return self->context || !LZ4F_isError(LZ4F_createDecompressionContext(&self->context, LZ4F_VERSION)) ||
           FAIL_MEMORY(error);
}

static bool attach(byte_stream *stream, const codec_input *input, splitscan_error *error) {
    lz4_decoder *self = (lz4_decoder *)stream;
    uint32_t magic = 0;
    if (!renew_context(self, error) || !cursor_need(input->compressed, 0, sizeof magic, error))
        return false;
    if (input->compressed->end >= (int64_t)sizeof magic)
        memcpy(&magic, cursor_at(input->compressed, 0), sizeof magic);
    self->framed.decode_chunk = decode_chunk;
    self->framed.decoder.step = frame_step;
    framing_attach(&self->framed, input);
    if (le32toh(magic) == FRAME_MAGIC || (le32toh(magic) & ~0xfU) == SKIPPABLE_FRAME_MAGIC)
        stream->next = decoder_next;
    return true;
}

const codec_type lz4_codec = {.create = create, .attach = attach};
