/* Single bzip2 blocks: finding their markers, and having libbz2 decode one as a stream of its own. Positions
 * in bits count from the most significant bit of the first byte. */
#pragma once

#include "part_chain.h"

#define BLOCK_MARKER 0x314159265359U
#define END_MARKER 0x177245385090U
#define MARKER_BITS 48
#define CHECKSUM_BITS 32

/* 1 to 56 bits. Reads only the bytes that hold them. */
uint64_t read_bits(const uint8_t *data, size_t bit, unsigned count);

/* The first block or end marker at or after `bit` that lies wholly in the data, or -1. It may be there by
 * chance. */
int64_t find_marker(const uint8_t *data, size_t size, size_t bit);

/* The size of the stream that holds a block of this many bits. */
size_t wrapped_size(size_t bit_count);
/* Fills a prepared part with `bit_count` bits, from a block marker on, to be decoded as exactly one block.
 * Its context is then the checksum that the block states. */
void wrap_block(decoded_part *part, const uint8_t *data, size_t bit, size_t bit_count);
