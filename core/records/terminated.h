/* What the formats with terminators share: which records a range owns, byte order marks and length limits.
 * A format says which of the terminators end a record. */
#pragma once

#include "format.h"

#define UTF8_MARK "\xef\xbb\xbf"
#define UTF8_MARK_LENGTH 3

static inline size_t mark_length_in(const uint8_t *bytes, size_t length) {
    return length >= UTF8_MARK_LENGTH && memcmp(bytes, UTF8_MARK, UTF8_MARK_LENGTH) == 0 ? UTF8_MARK_LENGTH
                                                                                         : 0;
}

/* The first CR or LF, or NULL. */
static inline const uint8_t *find_line_end(const uint8_t *bytes, size_t length) {
    const uint8_t *lf = memchr(bytes, '\n', length);
    const uint8_t *cr = memchr(bytes, '\r', lf ? (size_t)(lf - bytes) : length);
    return cr ? cr : lf;
}

typedef struct terminated_cutter terminated_cutter;

struct terminated_cutter {
    record_cutter cutter;
    uint64_t max_line_length;
    const scanner_type *scanner;
    void *scanner_state;
    /* NULL if every terminator ends a record. Otherwise it finds those that do. It may change the slice's
     * limit to how far it has come, which is 0 if it has only read on. */
    bool (*scan)(terminated_cutter *self, text_slice *slice, scan_result *found, splitscan_error *error);
    /* Optional. Whether the text may end where it does. */
    bool (*check_end)(terminated_cutter *self, splitscan_error *error);

    /* The open record, whose terminator has not been found yet */
    bool at_first_record; /* it is owned, whatever lies before it */
    bool has_mark;        /* it starts with a UTF-8 byte order mark */
    bool is_unowned;      /* it belongs to an earlier range */
    bool is_oversized;    /* it is too long to deliver, so its bytes are not kept */
    bool text_ended;

    /* Large, and not zeroed */
    record_delimiter delimiter;
    uint32_t bounds[SLICE_POSITIONS]; /* record i lies from bounds[i] to bounds[i + 1], with its terminator */
    uint32_t value_ends[SLICE_POSITIONS]; /* free while there is no batch */
};

/* The cutter at the start of `size` bytes, whose rest is zero. */
terminated_cutter *terminated_create(size_t size, const record_format *format,
                                     const splitscan_options *options, const scanner_type *scanner,
                                     splitscan_error *error);
void terminated_destroy(record_cutter *cutter);
bool terminated_start_at_record(record_cutter *cutter, int64_t position, splitscan_error *error);
/* Starts a later range, to scan from `place`. */
bool terminated_start_later(record_cutter *cutter, scan_place place, splitscan_error *error);
step_outcome terminated_step(record_cutter *cutter, splitscan_error *error);

/* Finds all the terminators of a slice. */
static inline bool scan_terminators(terminated_cutter *self, text_slice *slice, scan_result *found,
                                    splitscan_error *error) {
    *found = self->scanner->scan(self->scanner_state, &self->delimiter, slice);
    return !found->failed || FAIL(error, IO, "the scanner failed");
}
