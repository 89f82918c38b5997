/* The blocks of a bzip2 file, one after another from any block on. Each is proved by its checksum, and so is
 * where it ends. Positions are in bits. */
#pragma once

#include "bzip2_block.h"
#include "plugin/cursor.h"

#define NO_BLOCK ((int64_t)-1)
/* Far more than a block of 900,000 symbols of 20 bits each can take. */
#define MAX_BLOCK_BYTES ((int64_t)(3 * MIB))
/* Markers that occur by chance inside one block. Each costs another attempt; even one is very rare. */
#define MAX_FALSE_MARKERS 32

typedef struct {
    byte_cursor *compressed;
    int64_t guess_until; /* no block from here on is decoded ahead of need */

    int64_t next;         /* the marker of the block to decode next, or NO_BLOCK at the end of the file */
    decoded_part current; /* the block decoded last */
    bool whole_stream;    /* every block of this stream so far went into `stream_checksum` */
    uint32_t stream_checksum;

    part_chain parts; /* blocks from `next` on, as the markers suggest them */
    size_t text_size; /* of the block before, which the next is likely to have too */
} block_chain;

/* Checks the head of the file, and moves to its first block. */
bool chain_start_file(block_chain *chain, splitscan_error *error);
/* Moves to what may be a block. */
void chain_move_to(block_chain *chain, int64_t marker);
/* Decodes the block at `next` into `current`, checks what follows it, and moves on. The error is
 * SPLITSCAN_ERROR_DATA where there is no sound block, or where one was *decoded and damage follows it. */
bool chain_advance(block_chain *chain, bool *decoded, splitscan_error *error);
/* Frees what the chain holds. */
void chain_stop(block_chain *chain);

/* The first block marker in [from, until), real or not, or NO_BLOCK. Only for a chain that has just moved. */
bool chain_find_block_marker(block_chain *chain, int64_t from, int64_t until, int64_t *found,
                             splitscan_error *error);
