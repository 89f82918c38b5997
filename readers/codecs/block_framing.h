/* Hadoop's framing for snappy and lz4. A block is its length of text, then chunks until that much is made; a
 * chunk is its compressed length, then its bytes. Lengths are 32 bits, big-endian. There is no checksum. */
#pragma once

#include "decoder.h"

typedef struct {
    stream_decoder decoder;
    size_t text_left; /* in the current block */
    /* Decodes a chunk into at most *length bytes, and stores how many. False if it is damaged or too long. */
    bool (*decode_chunk)(const uint8_t *chunk, size_t size, uint8_t *text, size_t *length);
} framed_decoder;

void framing_attach(framed_decoder *self, const codec_input *input);
