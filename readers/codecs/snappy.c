/* Snappy in Hadoop's block framing. */
#include "../lazy_library.h"
#include "block_framing.h"

#include <snappy-c.h>

static struct {
    LAZY_POINTER(snappy_uncompress);
    bool loaded;
} library;

static bool decode_chunk(const uint8_t *chunk, size_t size, uint8_t *text, size_t *length) {
    return library.snappy_uncompress((const char *)chunk, size, (char *)text, length) == SNAPPY_OK;
}

static byte_stream *create(splitscan_error *error) {
    static const lazy_function function = LAZY_FUNCTION(snappy_uncompress);
    if (!load_library("libsnappy.so.1", &function, 1, &library.loaded, error))
        return NULL;
    return decoder_new(sizeof(framed_decoder), "snappy", decoder_free, error);
}

static bool attach(byte_stream *stream, const codec_input *input, splitscan_error *error) {
    (void)error;
    framed_decoder *self = (framed_decoder *)stream;
    self->decode_chunk = decode_chunk;
    framing_attach(self, input);
    return true;
}

const codec_type snappy_codec = {.create = create, .attach = attach};
