/* The rules of records: which ones a range owns, byte order marks and length limits. All positions are in the
 * text, so after decompression. */
#pragma once

#include "plugin/cursor.h"
#include "plugin/scanner.h"

typedef struct {
    /* Set once */
    uint64_t max_line_length;
    const scanner_type *scanner;
    void *scanner_state;

    /* The range. `end` may fall from UNBOUNDED to its true value as the text is decoded. */
    byte_cursor *text;
    int64_t start;
    int64_t end;

    int64_t record_start; /* of the record that is not yet terminated */
    int64_t scanned;      /* every terminator that starts before this has been found */
    int64_t scan_start;   /* the latest place before `end` where a later range could start to scan */
    bool at_first_record; /* of the file */
    bool has_mark;        /* the unterminated record starts with a UTF-8 byte order mark */
    bool foreign;         /* it belongs to an earlier range */
    bool oversized;       /* it is too long to deliver, so its bytes are not kept */
    bool text_ended;
    uint64_t skipped;

    splitscan_batch batch;

    /* Large, and not zeroed */
    record_delimiter delimiter;
    uint32_t bounds[SLICE_POSITIONS]; /* record i lies from bounds[i] to bounds[i + 1], with its terminator */
    uint32_t value_ends[SLICE_POSITIONS];
} record_cutter;

/* Starts on the range that begins the file. The text stands at position 0. */
bool cutter_start_first(record_cutter *cutter, splitscan_error *error);
/* Starts on a later range. `known` is an earlier scan_start in the same text, or -UNBOUNDED. */
bool cutter_start_later(record_cutter *cutter, int64_t known, splitscan_error *error);

bool cutter_is_done(const record_cutter *cutter);
/* Reads or scans a little. Leaves the records found in `batch`, whose count may be 0. */
bool cutter_step(record_cutter *cutter, splitscan_error *error);
