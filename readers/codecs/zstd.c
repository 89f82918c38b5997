/* Zstandard. The library's own limit on the window, 128 MiB, bounds the memory. */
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
        return FAIL(error, LIMIT,
                    "a zstd window is past the limit of 128 MiB: pipe it through zstd -dc --long=31");
    if (ZSTD_isError(result))
        return fail_damaged(decoder->format, decoder->position, ZSTD_getErrorName(result), error);
    step->in += in.pos;
    step->out += out.pos;
    decoder->may_end = result == 0;
    return true;
}

static void destroy(byte_stream *stream) {
    ZSTD_freeDCtx(((zstd_decoder *)stream)->context);
    decoder_free(stream);
}

static byte_stream *create(splitscan_error *error) {
    return decoder_new(sizeof(zstd_decoder), "zstd", destroy, error);
}

static bool attach(byte_stream *stream, const codec_input *input, splitscan_error *error) {
    zstd_decoder *self = (zstd_decoder *)stream;
    decoder_attach(&self->decoder, input);
    self->decoder.step = zstd_step;
    if (!self->context && !(self->context = ZSTD_createDCtx()))
        return FAIL_MEMORY(error);
    ZSTD_DCtx_reset(self->context, ZSTD_reset_session_only);
    return true;
}

const codec_type zstd_codec = {.create = create, .attach = attach};
