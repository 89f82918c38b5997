/* Single bzip2 blocks: finding their markers, and having libbz2 decode one as a stream of its own. Positions
 * in bits count from the most significant bit of the first byte. */
#pragma once

#include "support/budget.h"

#define BLOCK_MARKER 0x314159265359U
#define END_MARKER 0x177245385090U
#define MARKER_BITS 48
#define CHECKSUM_BITS 32

/* 1 to 56 bits. Reads only the bytes that hold them. */
uint64_t read_bits(const uint8_t *data, size_t bit, unsigned count);

/* The first block or end marker at or after `bit` that lies wholly in the data, or -1. It may be there by
 * chance. */
int64_t find_marker(const uint8_t *data, size_t size, size_t bit);

typedef enum {
    BLOCK_DECODED,
    BLOCK_INVALID,
    BLOCK_OVER_BUDGET, /* its text needs a larger claim */
    BLOCK_OUT_OF_MEMORY
} block_outcome;

typedef struct {
    work_item work;
    uint32_t checksum; /* as the block states it */
    block_outcome outcome;
    memory_claim claim;
    buffer text;
    size_t text_length;
    size_t stream_size;
    uint8_t stream[];
} block_attempt;

/* What to claim for a block of `size` bytes at first, and for any block at most: 900 KB of runs give 46 MB.
 */
#define USUAL_BLOCK_CLAIM(size) ((size) + MIB)
#define LARGEST_BLOCK_CLAIM (50 * MIB)

/* A work item that tries to decode `bit_count` bits, from a block marker on, as exactly one block. The caller
 * sets its claim. */
block_attempt *attempt_new(const uint8_t *data, size_t bit, size_t bit_count, splitscan_error *error);
/* Accepts NULL. */
void attempt_free(block_attempt *attempt);
