/* The rules of docs/semantics.md in their plainest form, over a whole text in memory. It shares no code with
 * the library, and is what the library is checked against. It is itself checked against Hadoop, and against
 * Python's csv module. */
#pragma once

#include "splitscan.h"

typedef struct {
    size_t key;
    const char *value;
    size_t length;
    size_t terminator_length;
    bool skipped;          /* for max_line_length */
    int64_t deciding_byte; /* of the terminator before it, or its own first if it has a fixed length; -1 for
                            * the first record */
} reference_record;

/* For lines, the first five fields are enough. */
typedef struct {
    const char *text;
    size_t size;
    const char *delimiter; /* NULL: LF, CR and CR LF */
    size_t delimiter_length;
    uint64_t max_line_length; /* 0: off */

    splitscan_options options; /* for the other formats, `skip` and `header` */
    void *pattern;
    size_t position; /* of the next record */
    uint64_t count;  /* of the records before that */

    reference_record header; /* its value is NULL until it has been passed */
    const char *failure;     /* why reference_next() returned false before the end, or NULL */
    size_t failure_offset;
} reference_reader;

/* The library must have accepted these options. */
reference_reader reference_open(const char *text, size_t size, const splitscan_options *options);
/* Needed only with a `record_start`. */
void reference_close(reference_reader *reader);

bool reference_next(reference_reader *reader, reference_record *record);

bool reference_owns(const reference_record *record, uint64_t start, uint64_t length);
