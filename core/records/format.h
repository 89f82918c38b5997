/* The interface of a record format. Its cutter makes batches from a range of a text, and knows which records
 * the range owns. All positions are in the text, so after decoding. */
#pragma once

#include "plugin/cursor.h"
#include "plugin/scanner.h"

#define MAX_CUT_REACH ((size_t)2 * SPLITSCAN_MAX_DELIMITER)

typedef struct record_format record_format;

/* What the reader shares with a cutter. Each format starts its own state with this struct. */
typedef struct {
    const record_format *format;
    const record_delimiter *delimiter;
    size_t cut_reach; /* up to MAX_CUT_REACH; 0 if every cut is cheap */

    /* Set by the reader. `end` may fall from UNBOUNDED to its true value as the text is decoded. It moves on
     * when the reader goes from one range into the next. */
    byte_cursor *text;
    int64_t start;
    int64_t end;

    /* Set by the cutter */
    int64_t scanned;    /* every terminator that starts before this has been found */
    int64_t scan_start; /* the latest place before `end` where a later range could start to scan */
    uint64_t skipped;
    splitscan_batch batch; /* the reader sets its path, split and is_live */
} record_cutter;

typedef enum {
    STEP_FAILED,
    STEP_TAKEN, /* the batch holds the records found, if any */
    STEP_AT_END /* the range owns no more records */
} step_outcome;

struct record_format {
    record_cutter *(*create)(const splitscan_options *options, const scanner_type *scanner,
                             splitscan_error *error);
    void (*destroy)(record_cutter *self);
    /* Starts with the record at `position`, where the text stands. That is 0, or came from find_end(). */
    bool (*start_at_record)(record_cutter *self, int64_t position, splitscan_error *error);
    /* Starts on a later range. `known` is an earlier scan_start in the same text, or -UNBOUNDED. */
    bool (*start_later)(record_cutter *self, int64_t known, splitscan_error *error);
    /* Reads a little, or scans one slice. The batch is empty when it is called. */
    step_outcome (*step)(record_cutter *self, splitscan_error *error);
    /* Whether a range that starts in the middle of these bytes, of which there are 2 * `cut_reach`, would
     * find its first record without looking back any further. */
    bool (*is_cheap_cut)(const record_cutter *self, const uint8_t *around);
    /* Where a record surely ends, late in these bytes, whatever came before them. 0 if it cannot tell. */
    size_t (*find_end)(const record_cutter *self, const uint8_t *bytes, size_t length);
};

/* Records that end at a terminator, as in TextInputFormat. */
extern const record_format line_format;
