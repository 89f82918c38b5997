/* The rules of docs/semantics.md in their plainest form, over a whole text in memory. It shares no code with
 * the library, and is what the library is checked against. It is itself checked against Hadoop. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *text;
    size_t size;
    const char *delimiter; /* NULL: LF, CR and CR LF */
    size_t delimiter_length;
    uint64_t max_line_length; /* 0: off */
    size_t position;          /* of the next record; 0 at first */
} reference_reader;

typedef struct {
    size_t key;
    const char *value;
    size_t length;
    size_t terminator_length;
    bool skipped;          /* for max_line_length */
    int64_t deciding_byte; /* of the terminator before it; -1 for the first record */
} reference_record;

bool reference_next(reference_reader *reader, reference_record *record);

bool reference_owns(const reference_record *record, uint64_t start, uint64_t length);
