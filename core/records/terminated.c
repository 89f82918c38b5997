/* Making batches from the terminators of each slice. */
#include "terminated.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void start_at(terminated_cutter *self, scan_place place, bool first) {
    self->cutter.record_start = self->cutter.scanned = place.position;
    self->cutter.scan_start = place;
    self->at_first_record = first;
    self->is_unowned = !first;
    self->has_mark = self->is_oversized = self->text_ended = false;
}

/* Waits for no more bytes than it must, so that a slow pipe's first record is not held back. */
static bool find_mark(byte_cursor *text, bool *has_mark, splitscan_error *error) {
    *has_mark = true;
    for (int64_t i = 0; *has_mark && i < UTF8_MARK_LENGTH; i++) {
        if (!cursor_need(text, 0, i + 1, error))
            return false;
        *has_mark = text->end > i && *cursor_at(text, i) == (uint8_t)UTF8_MARK[i];
    }
    return true;
}

bool terminated_start_at_record(record_cutter *cutter, int64_t position, splitscan_error *error) {
    terminated_cutter *self = (terminated_cutter *)cutter;
    start_at(self, (scan_place){.position = position}, true);
    return position > 0 || find_mark(cutter->text, &self->has_mark, error);
}

bool terminated_start_later(record_cutter *cutter, scan_place place, splitscan_error *error) {
    start_at((terminated_cutter *)cutter, place, false);
    return cursor_seek(cutter->text, place.position, error);
}

static bool is_at_end(const terminated_cutter *self) {
    if (self->text_ended)
        return true;
    if (self->is_unowned)
        return self->cutter.scanned >= self->cutter.end;
    return !self->at_first_record && self->cutter.record_start - self->cutter.lead >= self->cutter.end;
}

/* The earliest byte that is still needed. Positions in `bounds` count from here. */
static int64_t first_kept(const terminated_cutter *self) {
    return self->is_unowned || self->is_oversized ? self->cutter.scanned : self->cutter.record_start;
}

static int64_t mark_length(const terminated_cutter *self, int64_t value_end) {
    return self->has_mark && value_end >= UTF8_MARK_LENGTH ? UTF8_MARK_LENGTH : 0;
}

static bool exceeds_max_line_length(const terminated_cutter *self, int64_t size) {
    return self->max_line_length && (uint64_t)size >= self->max_line_length;
}

static bool fail_too_long(const terminated_cutter *self, splitscan_error *error) {
    return FAIL_WITH_REMEDY(
        error, LIMIT, MAX_LINE_LENGTH,
        "the record at offset %" PRId64
        " reaches the limit of 2 GiB: check the delimiter, or set a max line length to skip it",
        self->cutter.record_start);
}

static bool check_unterminated(terminated_cutter *self, splitscan_error *error) {
    int64_t size = self->cutter.scanned - self->cutter.record_start - (self->has_mark ? UTF8_MARK_LENGTH : 0);
    if (self->is_unowned || size <= 0)
        return true;
    if (size > SPLITSCAN_MAX_RECORD && !self->max_line_length)
        return fail_too_long(self, error);
    self->is_oversized = size > SPLITSCAN_MAX_RECORD || exceeds_max_line_length(self, size);
    return true;
}

/* The positions from `scanned` on where a whole terminator can be told from what is in view. */
static int64_t decidable_end(const terminated_cutter *self) {
    const byte_cursor *text = self->cutter.text;
    if (self->delimiter.length)
        return text->end - self->cutter.lead + 1;
    bool lf_may_follow =
        !text->at_end && text->end > self->cutter.scanned && *cursor_at(text, text->end - 1) == '\r';
    return text->end - lf_may_follow;
}

static text_slice next_slice(terminated_cutter *self, size_t decidable) {
    const uint8_t *data = cursor_at(self->cutter.text, self->cutter.scanned);
    /* Past the range's end only one more terminator is wanted, so the steps start small there. */
    size_t limit =
        MIN((size_t)llabs(self->cutter.end - self->cutter.scanned) + 2 * SLICE_ALIGNMENT, SLICE_SIZE);
    limit = MIN(limit - ((uintptr_t)data + limit) % SLICE_ALIGNMENT, decidable);
    return (text_slice){.data = data,
                        .limit = limit,
                        .length = (size_t)(self->cutter.text->end - self->cutter.scanned),
                        .base = (uint32_t)(self->cutter.scanned - first_kept(self)),
                        .ends = self->bounds + 1};
}

/* How many of the `count` records at `bounds` start before `position`. */
static size_t count_before(const uint32_t *bounds, size_t count, int64_t position) {
    if (count == 0 || bounds[count - 1] < position)
        return count;
    size_t low = 0;
    while (low < count) {
        size_t middle = (low + count) / 2;
        if (bounds[middle] < position)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

/* With mixed terminators, each record's own last bytes tell where its value ends. */
static void find_value_ends(terminated_cutter *self) {
    splitscan_batch *batch = &self->cutter.batch;
    const uint32_t *restrict bounds = batch->starts;
    uint32_t *restrict ends = self->value_ends;
    const char *data = batch->data;
    for (size_t i = 0, count = batch->count; i < count; i++) {
        uint32_t last = bounds[i + 1] - 1;
        uint32_t before = last - (last > bounds[i]);
        ends[i] = last - ((data[last] == '\n') & (data[before] == '\r'));
    }
    batch->ends = ends;
}

/* Drops records for max_line_length, in place: an entry is overwritten only after its last use. */
static void drop_long_records(terminated_cutter *self, uint32_t *bounds) {
    splitscan_batch *batch = &self->cutter.batch;
    size_t kept = 0;
    for (size_t i = 0; i < batch->count; i++) {
        uint32_t start = bounds[i];
        bool keep = !exceeds_max_line_length(self, bounds[i + 1] - start);
        self->value_ends[kept] = batch->ends[i];
        bounds[kept] = start;
        kept += keep;
    }
    self->cutter.skipped += batch->count - kept;
    batch->count = kept;
    batch->ends = self->value_ends;
}

/* Makes the batch of records [first, count) of `bounds`. A width of 0 stands for mixed terminators, and
 * NO_TERMINATOR for the last record of a text that ends without one. */
#define NO_TERMINATOR UINT32_MAX
static bool deliver(terminated_cutter *self, int64_t base, size_t first, size_t count, uint32_t width,
                    splitscan_error *error) {
    splitscan_batch *batch = &self->cutter.batch;
    uint32_t *bounds = self->bounds + first;
    batch->count = count - first;
    batch->data = (const char *)cursor_at(self->cutter.text, base);
    batch->offset = (uint64_t)base;
    batch->starts = bounds;
    batch->ends = bounds + 1;
    batch->trim = width == NO_TERMINATOR ? 0 : width;
    if (width == 0)
        find_value_ends(self);
    /* A marked record is alone in its batch. Its bytes start later, yet its key stays 0. */
    uint32_t mark = first == 0 ? (uint32_t)mark_length(self, batch->ends[0] - batch->trim) : 0;
    if (mark) {
        batch->data += mark;
        self->value_ends[0] = batch->ends[0] - mark;
        batch->ends = self->value_ends;
        bounds[1] -= mark;
    }
    if (self->max_line_length)
        drop_long_records(self, bounds);
    if (batch->count && splitscan_batch_record(batch, 0).length > SPLITSCAN_MAX_RECORD)
        return fail_too_long(self, error);
    return true;
}

static bool skip_oversized(terminated_cutter *self, int64_t record_end, splitscan_error *error) {
    if (!exceeds_max_line_length(self,
                                 record_end - self->cutter.record_start - mark_length(self, record_end)))
        return fail_too_long(self, error);
    self->cutter.skipped++;
    return true;
}

/* Takes the records that `count` terminators end, as far as the range owns them. A range owns a record if it
 * holds the deciding byte (d) of the terminator before it:
 *
 *     base          start                           end
 *      |              |<--------- the range -------->|
 *      . . . d . . . . . d . . . . . . d . . . . d . . . d . . . d . .
 *      |      |           |             |         |       |       |
 *   bounds[0] [1]        [2]           [3]       [4]     [5]     [6]       count = 6
 *                       first                           taken
 *
 * Records [first, taken) are delivered. The one at `taken` is left open, for a range that follows on. */
static bool take_records(terminated_cutter *self, int64_t base, size_t count, uint32_t width,
                         splitscan_error *error) {
    const uint32_t *later_starts = self->bounds + 1;
    int64_t owned_from = self->cutter.start + self->cutter.lead - base;
    int64_t owned_until = self->cutter.end + self->cutter.lead - base;
    size_t owned_terminators = count_before(later_starts, count, owned_until);
    if (owned_terminators)
        self->cutter.scan_start =
            (scan_place){.position = base + later_starts[owned_terminators - 1] - self->cutter.lead};
    size_t taken = MIN(MIN(owned_terminators + 1, count), self->has_mark ? 1 : self->cutter.most_records);
    size_t first =
        self->is_unowned ? 1 + count_before(later_starts, taken - 1, owned_from) : self->is_oversized;
    int64_t next_start = base + self->bounds[taken];

    if (self->is_oversized && !skip_oversized(self, base + later_starts[0], error))
        return false;
    if (first < taken && !deliver(self, base, first, taken, width, error))
        return false;
    self->cutter.scanned = taken < count ? next_start : MAX(self->cutter.scanned, next_start);
    self->cutter.record_start = next_start;
    self->is_unowned = next_start - base < owned_from;
    self->at_first_record = self->has_mark = self->is_oversized = false;
    return true;
}

static bool deliver_last_record(terminated_cutter *self, int64_t text_end, splitscan_error *error) {
    if (self->is_unowned || text_end - self->cutter.record_start == mark_length(self, text_end))
        return true;
    if (self->is_oversized)
        return skip_oversized(self, text_end, error);
    self->bounds[1] = (uint32_t)(text_end - self->cutter.record_start);
    return deliver(self, self->cutter.record_start, 0, 1, NO_TERMINATOR, error);
}

static bool end_text(terminated_cutter *self, splitscan_error *error) {
    if (self->check_end && !self->check_end(self, error))
        return false;
    bool delivered = deliver_last_record(self, self->cutter.text->end, error);
    self->text_ended = true;
    self->cutter.record_start = self->cutter.text->end + self->cutter.lead;
    return delivered;
}

static bool read_or_scan(terminated_cutter *self, splitscan_error *error) {
    self->bounds[0] = 0;
    int64_t base = first_kept(self);
    int64_t decidable = decidable_end(self) - self->cutter.scanned;
    if (decidable <= 0)
        return self->cutter.text->at_end ? end_text(self, error)
                                         : cursor_extend(self->cutter.text, base, error);

    text_slice slice = next_slice(self, (size_t)decidable);
    scan_result found;
    if (self->scan ? !self->scan(self, &slice, &found, error)
                   : !scan_terminators(self, &slice, &found, error))
        return false;
    self->cutter.scanned += (int64_t)slice.limit;
    if (found.count == 0)
        return check_unterminated(self, error);
    uint32_t width = self->delimiter.length ? (uint32_t)self->delimiter.length : found.width;
    return take_records(self, base, found.count, width, error);
}

step_outcome terminated_step(record_cutter *cutter, splitscan_error *error) {
    terminated_cutter *self = (terminated_cutter *)cutter;
    if (is_at_end(self))
        return STEP_AT_END;
    return read_or_scan(self, error) ? STEP_TAKEN : STEP_FAILED;
}

void terminated_destroy(record_cutter *cutter) {
    terminated_cutter *self = (terminated_cutter *)cutter;
    if (self->scanner_state)
        (self->scanner->destroy ? self->scanner->destroy : free)(self->scanner_state);
    free(self);
}

static bool create_scanner(terminated_cutter *self, splitscan_error *error) {
    if (!self->scanner->create)
        return true;
    self->scanner_state = self->scanner->create(&self->delimiter, error);
    return self->scanner_state;
}

terminated_cutter *terminated_create(size_t size, const record_format *format,
                                     const splitscan_options *options, const scanner_type *scanner,
                                     splitscan_error *error) {
    /* Most of it is arrays that a small file never touches, so only the rest is zeroed. */
    terminated_cutter *self = malloc(size);
    if (!self) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    memset(self, 0, offsetof(terminated_cutter, delimiter));
    memset(self + 1, 0, size - sizeof *self);
    self->cutter = (record_cutter){.format = format, .delimiter = &self->delimiter};
    self->max_line_length = options->max_line_length;
    self->scanner = scanner;
    if (!delimiter_prepare(&self->delimiter, options, error) || !create_scanner(self, error)) {
        terminated_destroy(&self->cutter);
        return NULL;
    }
    /* The last byte of a line end decides, and the first of a delimiter. */
    self->cutter.lead = (int64_t)MAX(self->delimiter.length, 1);
    return self;
}
