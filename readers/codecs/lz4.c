/* LZ4: in Hadoop's block framing, and in the frames that the lz4 tool writes, legacy ones among them. */
#include "hadoop_framing.h"

#include <lz4.h>
#include <lz4frame.h>

#define WORD_SIZE 4
/* A legacy frame is this number, then blocks until the end or the next frame. A block is its compressed size,
 * then its bytes. */
#define LEGACY_MAGIC 0x184c2102U
#define LEGACY_BLOCK_TEXT (8 * MIB)
/* liblz4 holds a block of up to 4 MiB, before and after decoding. */
#define LARGEST_FRAME_BUFFERS (8 * MIB)

typedef struct {
    stream_decoder decoder;
    LZ4F_dctx *context;
    enum {
        BETWEEN_FRAMES,
        IN_FRAME,
        IN_LEGACY_FRAME
    } phase;
} lz4_decoder;

static bool decode_chunk(const uint8_t *chunk, size_t size, uint8_t *text, size_t *length) {
    int result = LZ4_decompress_safe((const char *)chunk, (char *)text, (int)size, (int)*length);
    *length = (size_t)result;
    return result >= 0;
}

static bool decode_in_frame(lz4_decoder *self, decode_step *step, splitscan_error *error) {
    size_t used = (size_t)(step->in_end - step->in);
    size_t made = (size_t)(step->out_end - step->out);
    size_t result = LZ4F_decompress(self->context, step->out, &made, step->in, &used, NULL);
    if (LZ4F_isError(result))
        return fail_damaged(self->decoder.format, self->decoder.position, LZ4F_getErrorName(result), error);
    self->decoder.window_size = LARGEST_FRAME_BUFFERS;
    step->in += used;
    step->out += made;
    self->phase = result == 0 ? BETWEEN_FRAMES : IN_FRAME;
    self->decoder.may_end = result == 0;
    return true;
}

static bool decode_legacy_block(stream_decoder *decoder, decode_step *step, size_t size,
                                splitscan_error *error) {
    size_t length = LEGACY_BLOCK_TEXT;
    if (!step_has(decoder, step, WORD_SIZE + size) || !step_has_room(decoder, step, length))
        return true;
    if (!decode_chunk(step->in + WORD_SIZE, size, step->out, &length))
        return fail_damaged(decoder->format, decoder->position, "a block does not decode", error);
    step->in += WORD_SIZE + size;
    step->out += length;
    return true;
}

static bool frame_step(stream_decoder *decoder, decode_step *step, splitscan_error *error) {
    lz4_decoder *self = (lz4_decoder *)decoder;
    if (self->phase == IN_FRAME)
        return decode_in_frame(self, step, error);
    if (!step_has(decoder, step, WORD_SIZE))
        return true;
    uint32_t word = load_le32(step->in);
    if (self->phase == IN_LEGACY_FRAME && word <= LZ4_COMPRESSBOUND(LEGACY_BLOCK_TEXT))
        return decode_legacy_block(decoder, step, word, error);
    self->phase = word == LEGACY_MAGIC ? IN_LEGACY_FRAME : IN_FRAME;
    step->in += word == LEGACY_MAGIC ? WORD_SIZE : 0;
    return true;
}

static void destroy(byte_stream *stream) {
    LZ4F_freeDecompressionContext(((lz4_decoder *)stream)->context);
    decoder_free(stream);
}

static byte_stream *create(splitscan_error *error) {
    return decoder_new(sizeof(lz4_decoder), "lz4", frame_step, destroy, error);
}

static bool attach(byte_stream *stream, const codec_input *input, splitscan_error *error) {
    lz4_decoder *self = (lz4_decoder *)stream;
    /* A context may be left inside a frame, and resetting it does not clear everything in liblz4 1.9. */
    if (self->phase == IN_FRAME) {
        LZ4F_freeDecompressionContext(self->context);
        self->context = NULL;
    }
    self->phase = BETWEEN_FRAMES;
    if (!self->context && LZ4F_isError(LZ4F_createDecompressionContext(&self->context, LZ4F_VERSION)))
        return FAIL_MEMORY(error);
    return decoder_attach(stream, input, error);
}

static byte_stream *create_for_hadoop(splitscan_error *error) {
    return hadoop_framing_create("lz4", decode_chunk, error);
}

const codec_type lz4_frames_codec = {.create = create, .attach = attach};
const codec_type hadoop_lz4_codec = {.create = create_for_hadoop, .attach = hadoop_framing_attach};
