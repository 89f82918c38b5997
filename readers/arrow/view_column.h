/* A column in Arrow's view layout. Each value has a view of 16 bytes, which holds a short value itself and
 * points to a longer one:
 *
 *     up to 12 bytes   [ length | the value, padded with zeros       ]
 *     more             [ length | its first 4 bytes | buffer | offset ]
 *
 * Buffer 0 holds what had to be copied. The others are spans of blocks that the column keeps. */
#pragma once

#include "support/text_block.h"

#define MAX_SPANS 32

typedef struct {
    text_block *block;
    const char *start;
    size_t length;
} kept_span;

typedef struct {
    size_t count;
    buffer views;
    buffer copies;
    size_t copied;
    size_t span_count;
    kept_span spans[MAX_SPANS];
} view_column;

/* The bytes from the start of the first value to the end of the last. */
static inline splitscan_record records_extent(const splitscan_batch *records) {
    splitscan_record extent = splitscan_batch_record(records, 0);
    extent.length = records->ends[records->count - 1] - records->trim - records->starts[0];
    return extent;
}

/* Adds the values. They lie in `block`, which takes up to one more span, or are copied if that is NULL. */
bool column_add(view_column *column, const splitscan_batch *records, text_block *block,
                splitscan_error *error);
/* Adds one value `count` times. */
bool column_repeat(view_column *column, const char *value, size_t count, splitscan_error *error);
/* Adds the values of `other`, and takes over its spans. */
bool column_append(view_column *column, view_column *other, splitscan_error *error);

/* In bytes. */
size_t column_size(const view_column *column);
/* Empties it, and lets go of its blocks as block_let_go() does. It keeps its own memory. */
void column_clear(view_column *column, const job_thread *thread);
void column_free(view_column *column);
