/* Records of one length, with no terminators. A range owns those that start in it. */
#include "format.h"

#include <inttypes.h>
#include <stdlib.h>

/* A batch spans this much, or one record. */
#define BATCH_SIZE (4 * SLICE_SIZE)

typedef struct {
    record_cutter cutter;
    int64_t length;
    bool at_first_record;
    record_delimiter no_delimiter;
    size_t batch_count;
    uint32_t bounds[SLICE_SIZE + 1];
} fixed_cutter;

static bool start_at_record(record_cutter *cutter, int64_t position, splitscan_error *error) {
    (void)error;
    cutter->record_start = cutter->scanned = position;
    ((fixed_cutter *)cutter)->at_first_record = true;
    return true;
}

static bool start_later(record_cutter *cutter, scan_place known, splitscan_error *error) {
    (void)known;
    fixed_cutter *self = (fixed_cutter *)cutter;
    cutter->record_start = cutter->scanned = roundup(cutter->start, self->length);
    self->at_first_record = false;
    return cursor_seek(cutter->text, cutter->record_start, error);
}

static step_outcome step(record_cutter *cutter, splitscan_error *error) {
    fixed_cutter *self = (fixed_cutter *)cutter;
    int64_t start = cutter->record_start;
    int64_t owned = MAX(howmany(cutter->end - start, self->length), self->at_first_record);
    int64_t in_view = cutter->text->end - start;
    if (owned == 0 || (cutter->text->at_end && in_view <= 0))
        return STEP_AT_END;
    if (in_view < self->length && !cutter->text->at_end)
        return cursor_extend(cutter->text, start, error) ? STEP_TAKEN : STEP_FAILED;
    if (in_view < self->length) {
        (void)FAIL(error, DATA,
                   "the last record, at offset %" PRId64 ", has %" PRId64 " of its %" PRId64
                   " bytes: check the record length, which includes any line end",
                   start, in_view, self->length);
        return STEP_FAILED;
    }
    splitscan_batch *batch = &cutter->batch;
    batch->count = MIN((size_t)MIN(owned, in_view / self->length), self->batch_count);
    batch->count = MIN(batch->count, cutter->most_records);
    batch->data = (const char *)cursor_at(cutter->text, start);
    batch->offset = (uint64_t)start;
    batch->starts = self->bounds;
    batch->ends = self->bounds + 1;
    cutter->record_start = cutter->scanned = start + self->bounds[batch->count];
    self->at_first_record = false;
    return STEP_TAKEN;
}

static size_t find_end(record_cutter *cutter, const uint8_t *bytes, size_t length, scan_place *place) {
    (void)bytes;
    size_t left_over = (size_t)((place->position + (int64_t)length) % ((fixed_cutter *)cutter)->length);
    return length - MIN(left_over, length);
}

static bool check_length(const splitscan_options *options, splitscan_error *error) {
    if (options->record_length > SPLITSCAN_MAX_RECORD)
        return FAIL(error, ARGUMENT, "the record length is past the limit of %d bytes", SPLITSCAN_MAX_RECORD);
    return !options->max_line_length || options->max_line_length > options->record_length ||
           FAIL(error, ARGUMENT,
                "the max line length would skip every record: it must be above the record length");
}

static record_cutter *create(const splitscan_options *options, const scanner_type *scanner,
                             splitscan_error *error) {
    (void)scanner;
    fixed_cutter *self = check_length(options, error) ? allocate(1, sizeof *self, error) : NULL;
    if (!self)
        return NULL;
    self->cutter = (record_cutter){.format = &fixed_length_format, .delimiter = &self->no_delimiter};
    self->length = (int64_t)options->record_length;
    self->batch_count = MIN(howmany(BATCH_SIZE, options->record_length), SLICE_SIZE);
    for (size_t i = 0; i <= self->batch_count; i++)
        self->bounds[i] = (uint32_t)(i * options->record_length);
    return &self->cutter;
}

static void destroy(record_cutter *cutter) {
    free(cutter);
}

const record_format fixed_length_format = {.create = create,
                                           .destroy = destroy,
                                           .start_at_record = start_at_record,
                                           .start_later = start_later,
                                           .step = step,
                                           .find_end = find_end,
                                           .needs_true_offsets = true};
