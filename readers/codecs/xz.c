/* xz, on liblzma. Streams may follow each other, with zeros between them. */
#include "../lazy_library.h"
#include "decoder.h"

#include <lzma.h>

static struct {
    LAZY_POINTER(lzma_stream_decoder);
    LAZY_POINTER(lzma_code);
    LAZY_POINTER(lzma_memusage);
    LAZY_POINTER(lzma_end);
    bool loaded;
} library;

typedef struct {
    stream_decoder decoder;
    lzma_stream state;
} xz_decoder;

static bool check_result(const stream_decoder *decoder, lzma_ret result, splitscan_error *error) {
    if (result == LZMA_OK || result == LZMA_STREAM_END)
        return true;
    if (result == LZMA_MEM_ERROR)
        return FAIL_MEMORY(error);
    const char *cause = result == LZMA_FORMAT_ERROR    ? NO_VALID_HEADER
                        : result == LZMA_OPTIONS_ERROR ? "a bad header, or a filter that this liblzma lacks"
                                                       : "it does not decode, or fails its checksum";
    return fail_damaged(decoder->format, decoder->position, cause, error);
}

static bool xz_step(stream_decoder *decoder, decode_step *step, splitscan_error *error) {
    lzma_stream *state = &((xz_decoder *)decoder)->state;
    if (decoder->may_end && decoder->position > 0 && *step->in == 0) {
        while (step->in < step->in_end && *step->in == 0)
            step->in++;
        return true;
    }
    if (decoder->may_end && !check_result(decoder, library.lzma_stream_decoder(state, UINT64_MAX, 0), error))
        return false;
    state->next_in = step->in;
    state->avail_in = (size_t)(step->in_end - step->in);
    state->next_out = step->out;
    state->avail_out = (size_t)(step->out_end - step->out);
    lzma_ret result = library.lzma_code(state, LZMA_RUN);
    decoder->window_size = library.lzma_memusage(state);
    step->in = state->next_in;
    step->out = state->next_out;
    decoder->may_end = result == LZMA_STREAM_END;
    return check_result(decoder, result, error);
}

static void destroy(byte_stream *stream) {
    library.lzma_end(&((xz_decoder *)stream)->state);
    decoder_free(stream);
}

static byte_stream *create(splitscan_error *error) {
    static const lazy_function functions[] = {LAZY_FUNCTION(lzma_stream_decoder), LAZY_FUNCTION(lzma_code),
                                              LAZY_FUNCTION(lzma_memusage), LAZY_FUNCTION(lzma_end)};
    if (!load_library("liblzma.so.5", functions, COUNT_OF(functions), &library.loaded, error))
        return NULL;
    return decoder_new(sizeof(xz_decoder), "xz", xz_step, destroy, error);
}

const codec_type xz_codec = {.create = create, .attach = decoder_attach};
