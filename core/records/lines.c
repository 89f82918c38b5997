#include "records/lines.h"

#include "read/signature.h"
#include "records/lookback.h"

#include <inttypes.h>
#include <stdlib.h>

/* How far a record's start lies after the byte that decides who owns it: the last byte of a default
 * terminator, the first of a delimiter. */
static int64_t lead(const record_cutter *cutter) {
    return (int64_t)MAX(cutter->delimiter.length, 1);
}

static void start_at(record_cutter *cutter, int64_t position, bool first) {
    cutter->record_start = cutter->scanned = cutter->scan_start = position;
    cutter->at_first_record = first;
    cutter->foreign = !first;
    cutter->has_mark = cutter->oversized = cutter->text_ended = false;
}

bool cutter_start_first(record_cutter *cutter, splitscan_error *error) {
    start_at(cutter, 0, true);
    return find_utf8_mark(cutter->text, &cutter->has_mark, error);
}

bool cutter_start_later(record_cutter *cutter, int64_t known, splitscan_error *error) {
    int64_t position = cutter->start;
    if (delimiter_overlaps_itself(&cutter->delimiter) &&
        !find_scan_start(cutter->text, &cutter->delimiter, cutter->start, known, &position, error))
        return false;
    start_at(cutter, position, false);
    return cursor_seek(cutter->text, position, error);
}

bool cutter_is_done(const record_cutter *cutter) {
    if (cutter->text_ended)
        return true;
    if (cutter->foreign)
        return cutter->scanned >= cutter->end;
    return !cutter->at_first_record && cutter->record_start - lead(cutter) >= cutter->end;
}

/* The earliest byte that is still needed. Positions in `bounds` count from here. */
static int64_t first_kept(const record_cutter *cutter) {
    return cutter->foreign || cutter->oversized ? cutter->scanned : cutter->record_start;
}

static int64_t mark_length(const record_cutter *cutter, int64_t value_end) {
    return cutter->has_mark && value_end >= UTF8_MARK_LENGTH ? UTF8_MARK_LENGTH : 0;
}

static bool exceeds_max_line_length(const record_cutter *cutter, int64_t size) {
    return cutter->max_line_length && (uint64_t)size >= cutter->max_line_length;
}

static bool fail_too_long(const record_cutter *cutter, splitscan_error *error) {
    return FAIL_WITH_REMEDY(
        error, LIMIT, MAX_LINE_LENGTH,
        "the record at offset %" PRId64
        " reaches the limit of 2 GiB: check the delimiter, or set a max line length to skip it",
        cutter->record_start);
}

static bool check_unterminated(record_cutter *cutter, splitscan_error *error) {
    int64_t size = cutter->scanned - cutter->record_start - (cutter->has_mark ? UTF8_MARK_LENGTH : 0);
    if (cutter->foreign || size <= 0)
        return true;
    if (size > SPLITSCAN_MAX_RECORD && !cutter->max_line_length)
        return fail_too_long(cutter, error);
    cutter->oversized = size > SPLITSCAN_MAX_RECORD || exceeds_max_line_length(cutter, size);
    return true;
}

/* The positions from `scanned` on where a whole terminator can be told from what is in view. */
static int64_t decidable_end(const record_cutter *cutter) {
    const byte_cursor *text = cutter->text;
    if (cutter->delimiter.length)
        return text->end - lead(cutter) + 1;
    bool lf_may_follow =
        !text->at_end && text->end > cutter->scanned && *cursor_at(text, text->end - 1) == '\r';
    return text->end - lf_may_follow;
}

static text_slice next_slice(record_cutter *cutter, size_t decidable) {
    const uint8_t *data = cursor_at(cutter->text, cutter->scanned);
    /* Past the range's end only one more terminator is wanted, so the steps start small there. */
    size_t limit = MIN((size_t)llabs(cutter->end - cutter->scanned) + 2 * SLICE_ALIGNMENT, SLICE_SIZE);
    limit = MIN(limit - ((uintptr_t)data + limit) % SLICE_ALIGNMENT, decidable);
    return (text_slice){.data = data,
                        .limit = limit,
                        .length = (size_t)(cutter->text->end - cutter->scanned),
                        .base = (uint32_t)(cutter->scanned - first_kept(cutter)),
                        .ends = cutter->bounds + 1};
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
static void find_value_ends(record_cutter *cutter) {
    splitscan_batch *batch = &cutter->batch;
    const uint32_t *restrict bounds = batch->starts;
    uint32_t *restrict ends = cutter->value_ends;
    const char *data = batch->data;
    for (size_t i = 0, count = batch->count; i < count; i++) {
        uint32_t last = bounds[i + 1] - 1;
        uint32_t before = last - (last > bounds[i]);
        ends[i] = last - ((data[last] == '\n') & (data[before] == '\r'));
    }
    batch->ends = ends;
}

/* Drops records for max_line_length, in place: an entry is overwritten only after its last use. */
static void drop_long_records(record_cutter *cutter, uint32_t *bounds) {
    splitscan_batch *batch = &cutter->batch;
    size_t kept = 0;
    for (size_t i = 0; i < batch->count; i++) {
        uint32_t start = bounds[i];
        bool keep = !exceeds_max_line_length(cutter, bounds[i + 1] - start);
        cutter->value_ends[kept] = batch->ends[i];
        bounds[kept] = start;
        kept += keep;
    }
    cutter->skipped += batch->count - kept;
    batch->count = kept;
    batch->ends = cutter->value_ends;
}

/* Makes the batch of records [first, count) of `bounds`. A width of 0 stands for mixed terminators, and
 * NO_TERMINATOR for the last record of a text that ends without one. */
#define NO_TERMINATOR UINT32_MAX
static bool deliver(record_cutter *cutter, int64_t base, size_t first, size_t count, uint32_t width,
                    splitscan_error *error) {
    splitscan_batch *batch = &cutter->batch;
    uint32_t *bounds = cutter->bounds + first;
    batch->count = count - first;
    batch->data = (const char *)cursor_at(cutter->text, base);
    batch->offset = (uint64_t)base;
    batch->starts = bounds;
    batch->ends = bounds + 1;
    batch->trim = width == NO_TERMINATOR ? 0 : width;
    if (width == 0)
        find_value_ends(cutter);
    /* A marked record is alone in its batch. Its bytes start later, yet its key stays 0. */
    uint32_t mark = first == 0 ? (uint32_t)mark_length(cutter, batch->ends[0] - batch->trim) : 0;
    if (mark) {
        batch->data += mark;
        cutter->value_ends[0] = batch->ends[0] - mark;
        batch->ends = cutter->value_ends;
        bounds[1] -= mark;
    }
    if (cutter->max_line_length)
        drop_long_records(cutter, bounds);
    if (batch->count && splitscan_batch_record(batch, 0).length > SPLITSCAN_MAX_RECORD)
        return fail_too_long(cutter, error);
    return true;
}

static bool skip_oversized(record_cutter *cutter, int64_t record_end, splitscan_error *error) {
    if (!exceeds_max_line_length(cutter, record_end - cutter->record_start - mark_length(cutter, record_end)))
        return fail_too_long(cutter, error);
    cutter->skipped++;
    return true;
}

/* Takes the records that `count` terminators end, as far as the range owns them. */
static bool take_records(record_cutter *cutter, int64_t base, size_t count, uint32_t width,
                         splitscan_error *error) {
    const uint32_t *later_starts = cutter->bounds + 1;
    int64_t owned_from = cutter->start + lead(cutter) - base;
    int64_t owned_until = cutter->end + lead(cutter) - base;
    size_t owned_terminators = count_before(later_starts, count, owned_until);
    if (owned_terminators)
        cutter->scan_start = base + later_starts[owned_terminators - 1] - lead(cutter);
    size_t taken = cutter->has_mark ? 1 : MIN(owned_terminators + 1, count);
    size_t first =
        cutter->foreign ? 1 + count_before(later_starts, taken - 1, owned_from) : cutter->oversized;
    int64_t next_start = base + cutter->bounds[taken];

    if (cutter->oversized && !skip_oversized(cutter, base + later_starts[0], error))
        return false;
    if (first < taken && !deliver(cutter, base, first, taken, width, error))
        return false;
    cutter->scanned = taken < count ? next_start : MAX(cutter->scanned, next_start);
    cutter->record_start = next_start;
    cutter->foreign = next_start - base < owned_from;
    cutter->at_first_record = cutter->has_mark = cutter->oversized = false;
    return true;
}

static bool take_last_record(record_cutter *cutter, splitscan_error *error) {
    int64_t text_end = cutter->text->end;
    cutter->text_ended = true;
    if (cutter->foreign || text_end - cutter->record_start == mark_length(cutter, text_end))
        return true;
    if (cutter->oversized)
        return skip_oversized(cutter, text_end, error);
    cutter->bounds[1] = (uint32_t)(text_end - cutter->record_start);
    return deliver(cutter, cutter->record_start, 0, 1, NO_TERMINATOR, error);
}

bool cutter_step(record_cutter *cutter, splitscan_error *error) {
    cutter->batch.count = 0;
    cutter->bounds[0] = 0;
    int64_t base = first_kept(cutter);
    int64_t decidable = decidable_end(cutter) - cutter->scanned;
    if (decidable <= 0)
        return cutter->text->at_end ? take_last_record(cutter, error)
                                    : cursor_extend(cutter->text, base, error);

    text_slice slice = next_slice(cutter, (size_t)decidable);
    scan_result found = cutter->scanner->scan(cutter->scanner_state, &cutter->delimiter, &slice);
    if (found.failed)
        return FAIL(error, IO, "the scanner failed at offset %" PRId64, cutter->scanned);
    cutter->scanned += (int64_t)slice.limit;
    if (found.count == 0)
        return check_unterminated(cutter, error);
    uint32_t width = cutter->delimiter.length ? (uint32_t)cutter->delimiter.length : found.width;
    return take_records(cutter, base, found.count, width, error);
}
