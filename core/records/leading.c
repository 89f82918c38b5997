/* Counting off the first records, with the cutter that reads the rest. */
#include "leading.h"

#include <inttypes.h>
#include <string.h>

bool keep_header(leading_records *leading, splitscan_record header, splitscan_error *error) {
    if (!buffer_reserve(&leading->header_bytes, header.length + 1, error))
        return false;
    header.data = memcpy(leading->header_bytes.data, header.data, header.length);
    leading->header = header;
    return true;
}

/* Records that are too long count too. The last one is left in the batch, unless it is such a one. */
static step_outcome pass_records(record_cutter *cutter, uint64_t count, splitscan_error *error) {
    step_outcome outcome = STEP_TAKEN;
    for (; count && outcome == STEP_TAKEN; count -= cutter->batch.count + cutter->skipped) {
        cutter->most_records = count;
        cutter->batch.count = cutter->skipped = 0;
        outcome = cutter->format->step(cutter, error);
    }
    return outcome;
}

static bool take_header(leading_records *leading, record_cutter *cutter, splitscan_error *error) {
    int64_t offset = cutter->record_start;
    step_outcome outcome = pass_records(cutter, 1, error);
    if (outcome != STEP_TAKEN)
        return outcome == STEP_AT_END;
    if (cutter->skipped)
        return FAIL_WITH_REMEDY(error, LIMIT, MAX_LINE_LENGTH,
                                "the header, at offset %" PRId64 ", reaches the max line length: raise that",
                                offset);
    return keep_header(leading, splitscan_batch_record(&cutter->batch, 0), error);
}

bool pass_leading_records(leading_records *leading, record_cutter *cutter, splitscan_error *error) {
    int64_t end = cutter->end;
    uint64_t skipped = cutter->skipped;
    cutter->end = UNBOUNDED;
    bool passed = pass_records(cutter, leading->skip, error) != STEP_FAILED &&
                  (!leading->wants_header || take_header(leading, cutter, error));
    cutter->end = end;
    cutter->skipped = skipped;
    cutter->most_records = SIZE_MAX;
    cutter->batch.count = 0;
    return passed;
}
