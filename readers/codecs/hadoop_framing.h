/* Hadoop's framing for snappy and lz4. A block is its length of text, then chunks until that much is made; a
 * chunk is its compressed length, then its bytes. Lengths are 32 bits, big-endian. There is no checksum. */
#pragma once

#include "decoder.h"

/* Decodes a chunk into at most *length bytes, and stores how many. False if it is damaged or too long. */
typedef bool chunk_decoder(const uint8_t *chunk, size_t size, uint8_t *text, size_t *length);

size_t hadoop_framing_measure(uint64_t context, const uint8_t *bytes, size_t length, size_t least,
                              size_t *room);
byte_stream *hadoop_framing_create(const char *format, chunk_decoder *decode_chunk, const part_rules *rules,
                                   splitscan_error *error);
bool hadoop_framing_attach(byte_stream *stream, const codec_input *input, splitscan_error *error);
