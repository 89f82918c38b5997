/* The interface of a record format. Its cutter makes batches from a range of a text, and knows which records
 * the range owns. All positions are in the text, so after decoding. */
#pragma once

#include "plugin/cursor.h"
#include "plugin/scanner.h"

#include <string.h>

#define MAX_CUT_REACH ((size_t)2 * SPLITSCAN_MAX_DELIMITER)

/* A place from which a scan finds the true records. The state is what the format must know of the bytes
 * before it, such as whether a quote is open. At a deciding byte it is 0. */
typedef struct {
    int64_t position;
    uint8_t state;
} scan_place;

#define NO_PLACE ((scan_place){.position = -UNBOUNDED})

/* For each state before some bytes, the one after them. */
typedef struct {
    uint8_t after[CSV_STATES];
} state_map;

static inline bool is_one_state(const state_map *map) {
    return memcmp(map->after, map->after + 1, sizeof map->after - 1) == 0;
}

typedef struct {
    int64_t start;
    int64_t end;
} text_span;

typedef struct record_format record_format;

/* What the reader shares with a cutter. Each format starts its own state with this struct. */
typedef struct {
    const record_format *format;
    const record_delimiter *delimiter;
    size_t cut_reach; /* up to MAX_CUT_REACH; 0 if every cut is cheap */
    int64_t lead;     /* how far a record's start lies after the byte that decides who owns it */

    /* Set by the reader. `end` may fall from UNBOUNDED to its true value as the text is decoded. It moves on
     * when the reader goes from one range into the next. */
    byte_cursor *text;
    int64_t start;
    int64_t end;
    size_t most_records; /* that one step may pass */
    /* Copies a span of the text, and shortens it to what the text has. Afterwards `text` needs a seek. */
    bool (*peek)(void *context, text_span *span, uint8_t *target, splitscan_error *error);
    void *peek_context;

    /* Set by the cutter */
    int64_t record_start;  /* of the next record */
    int64_t scanned;       /* every record that ends before this has been found */
    scan_place scan_start; /* the latest place before `end` where a later range could start to scan */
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
    /* Starts on a later range. `known` lies in the same text, and not after `start`. */
    bool (*start_later)(record_cutter *self, scan_place known, splitscan_error *error);
    /* Reads a little, or scans one slice. The batch is empty when it is called. */
    step_outcome (*step)(record_cutter *self, splitscan_error *error);
    /* Where a record surely ends, late in the bytes that lie at `place`. 0 if it cannot tell. It leaves in
     * `place` the state after them. */
    size_t (*find_end)(record_cutter *self, const uint8_t *bytes, size_t length, scan_place *place);
    /* With a cut_reach: whether a range that starts in the middle of these bytes, of which there are twice
     * that many, would find its first record without looking back any further. */
    bool (*is_cheap_cut)(const record_cutter *self, const uint8_t *around);
    /* For a format with states: looks back from `until` to `from`, which may be -UNBOUNDED, or until all
     * states lead to one. */
    bool (*map_states)(record_cutter *self, int64_t from, int64_t until, state_map *map,
                       splitscan_error *error);
    uint8_t state_at_record;
    /* It must know a position's offset from the start of the text, which a later block of bzip2 does not. */
    bool needs_true_offsets;
};

extern const record_format line_format, csv_format, event_format, fixed_length_format;

record_cutter *cutter_create(const splitscan_options *options, const scanner_type *scanner,
                             splitscan_error *error);
