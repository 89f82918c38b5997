/* Checks of any record format against the reference, for texts that may be faulty. */
#pragma once

#include "support.h"

/* Reads the reader, which was started on this range with the outcome in `error`. The range that owns a faulty
 * record must give the records before it, and then fail with its offset. */
void check_range(splitscan_reader *reader, splitscan_error *error, text content,
                 const splitscan_options *options, uint64_t start, uint64_t length);

/* A text of pieces that matter to the options' format. Most are sound. */
text random_records(const splitscan_options *options, size_t size);
/* A sound one, so that any way to read it gives the same. */
text random_sound_records(const splitscan_options *options, size_t size);

/* Options for records alone, of any format. */
splitscan_options random_format(void);
/* Adds the other options to such. */
splitscan_options completed(splitscan_options options, const char *backend, uint64_t split_size);

typedef struct {
    text content;
    splitscan_options options; /* only those for records */
    uint64_t split_size;
    const char *expected; /* a transcript, with / between the splits */
} example;

/* With every backend. */
void check_examples(const example *examples, size_t count);
