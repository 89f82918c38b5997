/* Zstandard. The library reserves a frame's whole window, but touches only as much as there is text. */
#include "decoder.h"

#include <zstd.h>
#include <zstd_errors.h>

typedef struct {
    stream_decoder decoder;
    ZSTD_DCtx *context;
} zstd_decoder;

static bool zstd_step(stream_decoder *decoder, decode_step *step, splitscan_error *error) {
    ZSTD_inBuffer in = {step->in, (size_t)(step->in_end - step->in), 0};
    ZSTD_outBuffer out = {step->out, (size_t)(step->out_end - step->out), 0};
    size_t result = ZSTD_decompressStream(((zstd_decoder *)decoder)->context, &out, &in);
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
        return FAIL_MEMORY(error);
    if (ZSTD_getErrorCode(result) == ZSTD_error_frameParameter_windowTooLarge)
        return FAIL(error, LIMIT, "a zstd window is past the limit of 2 GiB");
    if (ZSTD_getErrorCode(result) == ZSTD_error_dictionary_wrong)
        return FAIL(error, DATA,
                    "this zstd data needs a dictionary: get the text out with `zstd -dc -D DICTIONARY FILE`");
    if (ZSTD_isError(result))
        return fail_damaged(decoder->format, decoder->position, ZSTD_getErrorName(result), error);
    decoder->window_size = ZSTD_sizeof_DCtx(((zstd_decoder *)decoder)->context);
    step->in += in.pos;
    step->out += out.pos;
    decoder->may_end = decoder->at_unit_start = result == 0;
    return true;
}

static size_t measure_frame(uint64_t context, const uint8_t *bytes, size_t length, size_t least,
                            size_t *room) {
    (void)context, (void)least, (void)room;
    size_t size = ZSTD_findFrameCompressedSize(bytes, length);
    return !ZSTD_isError(size) ? size : ZSTD_getErrorCode(size) == ZSTD_error_srcSize_wrong ? length + 1 : 0;
}

/* In one call, libzstd needs no window and no copy out of it. */
static part_outcome decode_frames(decoded_part *part, buffer *scratch) {
    (void)scratch;
    size_t result =
        ZSTD_decompress(part->output->memory.data, part->output->memory.capacity, part->bytes, part->size);
    part->output->length = result;
    return !ZSTD_isError(result)                                      ? PART_DECODED
           : ZSTD_getErrorCode(result) == ZSTD_error_dstSize_tooSmall ? PART_NEEDS_ROOM
                                                                      : PART_INVALID;
}

static const part_rules frames = {measure_frame, .decode = decode_frames};

static void destroy(byte_stream *stream) {
    ZSTD_freeDCtx(((zstd_decoder *)stream)->context);
    decoder_free(stream);
}

static byte_stream *create(splitscan_error *error) {
    zstd_decoder *self = decoder_new(sizeof *self, "zstd", zstd_step, destroy, error);
    if (!self)
        return NULL;
    self->decoder.guesses.rules = &frames;
    self->context = ZSTD_createDCtx();
    if (!self->context) {
        destroy(&self->decoder.stream);
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    ZSTD_DCtx_setParameter(self->context, ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    return &self->decoder.stream;
}

static bool attach(byte_stream *stream, const codec_input *input, splitscan_error *error) {
    ZSTD_DCtx_reset(((zstd_decoder *)stream)->context, ZSTD_reset_session_only);
    return decoder_attach(stream, input, error);
}

const codec_type zstd_codec = {.create = create, .attach = attach, .detach = decoder_detach};
