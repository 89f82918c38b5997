/* Snappy in Hadoop's block framing. */
#include "snappy.h"
#include "../lazy_library.h"

#include <snappy-c.h>

static struct {
    LAZY_POINTER(snappy_uncompress);
    bool loaded;
} library;

bool snappy_decode_chunk(const uint8_t *chunk, size_t size, uint8_t *text, size_t *length) {
    return library.snappy_uncompress((const char *)chunk, size, (char *)text, length) == SNAPPY_OK;
}

bool snappy_load(splitscan_error *error) {
    static const lazy_function function = LAZY_FUNCTION(snappy_uncompress);
    return load_library("libsnappy.so.1", &function, 1, &library.loaded, error);
}

static stream_decoder *create_at_block(uint64_t context, splitscan_error *error) {
    (void)context;
    return (stream_decoder *)hadoop_framing_create("snappy", snappy_decode_chunk, NULL, error);
}

static byte_stream *create(splitscan_error *error) {
    static const part_rules blocks = {hadoop_framing_measure, .create_at_unit = create_at_block};
    return snappy_load(error) ? hadoop_framing_create("snappy", snappy_decode_chunk, &blocks, error) : NULL;
}

const codec_type hadoop_snappy_codec = {
    .create = create, .attach = hadoop_framing_attach, .detach = decoder_detach};
