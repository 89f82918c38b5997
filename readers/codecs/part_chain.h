/* Decoding a file on several threads, where its format has parts that can be decoded apart: members, frames
 * or blocks. The codec guesses where the coming parts lie, and idle threads decode them. A guess counts only
 * when the chain from the start of the file arrives at it:
 *
 *     confirmed ------>|   queued guesses
 *     [ part ][ part ]  [ part ][ part ][ cut short by a false start ][ not a part ][ part ]
 *
 * So a wrong guess costs time, and never changes the text or hides damage. */
#pragma once

#include "support/text_block.h"

#define MAX_QUEUED_PARTS 128
/* No bzip2 block is larger. A part of another format that is larger is decoded as a stream. */
#define MAX_PART_TEXT (64 * MIB)

typedef enum {
    PART_DECODED,
    PART_INVALID,
    PART_NEEDS_ROOM,
    PART_OUT_OF_MEMORY
} part_outcome;

typedef struct decoded_part decoded_part;
struct decoded_part {
    work_item work;
    /* Decodes all of `bytes` into `output`, on any thread. */
    part_outcome (*decode)(decoded_part *self, buffer *scratch);
    const void *format; /* these two are for `decode` */
    uint64_t context;
    int64_t start; /* in the file, in the codec's own units */
    int64_t end;
    const uint8_t *bytes;
    size_t size;
    text_block *input; /* holds those bytes, unless they stay in place */
    text_block *output;
    part_outcome outcome;
    bool is_large;
    size_t likely_length; /* of its text */
};

typedef struct {
    job_thread *thread;
    decoded_part queue[MAX_QUEUED_PARTS];
    size_t first;
    size_t count;
    size_t large_count;
    size_t latest_length; /* of a part's text */
} part_chain;

/* How many parts should be queued for the idle threads. */
size_t parts_wanted(part_chain *chain);
/* A large part counts twice. It keeps a thread busy for long, and fresh memory for it is slow to come by. */
bool parts_are_enough(const part_chain *chain, size_t wanted);
/* Where the queued parts start and end; -1 if there are none. */
int64_t parts_start(const part_chain *chain);
int64_t parts_end(const part_chain *chain);

/* Gives the part its blocks; for an `input_size` of 0, only the one for its text. Unless it `is_needed` now,
 * that fails with no error where the budget has no room to spare. */
bool part_prepare(part_chain *chain, decoded_part *part, size_t input_size, size_t text_size, bool is_needed,
                  splitscan_error *error);
/* Queues a prepared part whose input has been filled. */
void parts_post(part_chain *chain, const decoded_part *part);

/* Drops the parts that start before `start`. If the next starts there, it waits for that and hands it over.
 */
bool parts_take(part_chain *chain, int64_t start, decoded_part *part);
void parts_clear(part_chain *chain);
/* Gives its blocks back. */
void part_release(decoded_part *part);
