/* Bringing a pipeline and a cutter to the first record of a range. */
#pragma once

#include "pipeline.h"
#include "records/leading.h"
#include "shared_file.h"

/* What a reader remembers of a planned file from one range to the next, so that each does not read the
 * leading records again, or look back through the same long run. */
typedef struct {
    uint64_t plan_serial; /* 0 for no file */
    size_t file;
    scan_place place;
    int64_t first_deciding_byte; /* of the records after the leading ones; -UNBOUNDED while it is unknown */
} file_memo;

static inline file_memo new_memo(uint64_t plan_serial, size_t file) {
    return (file_memo){plan_serial, file, NO_PLACE, -UNBOUNDED};
}

/* The parts of a reader that a start sets up. */
typedef struct {
    text_pipeline *pipeline; /* with its input open */
    record_cutter *cutter;
    leading_records *leading;
    file_memo *memo;
    const shared_file *shared; /* or NULL */
    file_cut *cut;             /* or NULL */
    /* In stored bytes */
    int64_t start;
    int64_t end;
    int64_t likely_end;
} range_start;

bool start_range(const range_start *range, splitscan_error *error);

/* The cutter's `end`, for a range that ends at this stored offset. */
int64_t end_in_text(const text_pipeline *pipeline, const record_cutter *cutter, int64_t end);
