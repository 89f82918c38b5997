/* CSV rows: a line end inside a quoted field ends no record. Only the range that owns a row reports its
 * faults. */
#include "csv_lookback.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define USUAL_MAX_QUOTED_LENGTH (16 * MIB)
/* How far before the end of a window find_end() looks first. */
#define TAIL_SIZE (2 * KIB)

/* The cutter goes back only to the start of a row. */
static void follow_cutter(csv_cutter *self) {
    if (self->place.position != self->base.cutter.scanned)
        self->place = (scan_place){self->base.cutter.scanned, CSV_FIELD_START};
}

static bool is_in_own_field(const csv_cutter *self) {
    return is_in_quoted_field(self->place.state) && !self->base.is_unowned;
}

static bool check_field_length(const csv_cutter *self, splitscan_error *error) {
    return !is_in_own_field(self) || self->place.position - self->opening <= self->max_quoted_length ||
           FAIL_WITH_REMEDY(error, LIMIT, MAX_QUOTED_LENGTH,
                            "the quote at offset %" PRId64 " is not closed within %" PRId64
                            " bytes: check that quote, or raise the max quoted length",
                            self->opening, self->max_quoted_length);
}

static bool check_end(terminated_cutter *base, splitscan_error *error) {
    csv_cutter *self = (csv_cutter *)base;
    follow_cutter(self);
    return check_field_length(self, error) &&
           (!is_in_own_field(self) || !is_inside_quotes(self->place.state) ||
            FAIL_WITH_REMEDY(
                error, DATA, ESCAPE,
                "the quote at offset %" PRId64
                " is never closed: the file is cut short, or has its quotes escaped in another way",
                self->opening));
}

static bool fail_in_doubt(const csv_cutter *self, splitscan_error *error) {
    return FAIL_WITH_REMEDY(
        error, DATA, ESCAPE,
        "the rows are in doubt: at offset %" PRId64
        " text follows a closing quote, and its field, from %" PRId64
        " on, holds a line end: the file has a lone quote, or has its quotes escaped in another way",
        self->place.position, self->opening);
}

/* Notes how far the scan has come, and what it knows of an open field. */
static void note_place(csv_cutter *self, const text_slice *slice, const row_scan *scan) {
    int64_t start = self->base.cutter.scanned;
    self->place = (scan_place){start + (int64_t)scan->at, (uint8_t)scan->state};
    if (!is_in_quoted_field(scan->state))
        return;
    bool is_new = scan->opening != NO_OPENING;
    size_t from = is_new ? scan->opening : 0;
    self->opening = is_new ? start + (int64_t)from : self->opening;
    self->holds_line_end =
        (!is_new && self->holds_line_end) || find_line_end(slice->data + from, scan->at - from);
}

static bool scan_quoted(csv_cutter *self, text_slice *slice, scan_result *found, splitscan_error *error) {
    /* The slice ends where a field could first be too long, so that the next one's check sees every such. */
    int64_t earliest_opening = is_in_own_field(self) ? self->opening : self->place.position;
    slice->limit =
        MIN(slice->limit, (size_t)(earliest_opening + self->max_quoted_length + 1 - self->place.position));
    slice->limit += starts_cr_lf(slice, slice->limit - 1);

    row_scan scan = {.state = self->place.state, .opening = NO_OPENING};
    for (;; scan.state = CSV_UNQUOTED) {
        bool is_complete = machine_scan(&self->machine, slice, &scan);
        note_place(self, slice, &scan);
        /* The rows before a fault are taken first. That also settles whose the faulty one is. */
        if (is_complete || (self->holds_line_end && scan.count))
            break;
        if (self->holds_line_end && !self->base.is_unowned)
            return fail_in_doubt(self, error);
    }
    slice->limit = scan.at;
    *found = find_rows(slice, scan.count);
    return true;
}

static bool scan(terminated_cutter *base, text_slice *slice, scan_result *found, splitscan_error *error) {
    csv_cutter *self = (csv_cutter *)base;
    follow_cutter(self);
    if (!check_field_length(self, error))
        return false;
    /* Text without quotes is lines. Scanning it first brings it into the cache while there is work to do. */
    bool tries_lines = !self->expects_quotes && !is_in_quoted_field(self->place.state);
    if (tries_lines && !scan_terminators(base, slice, found, error))
        return false;
    self->expects_quotes = memchr(slice->data, self->machine.syntax.quote, slice->limit);
    if (!tries_lines || self->expects_quotes)
        return scan_quoted(self, slice, found, error);
    self->place.position += (int64_t)slice->limit;
    self->place.state = (uint8_t)machine_step(&self->machine, CSV_UNQUOTED, slice->data[slice->limit - 1]);
    return true;
}

static bool start_at_record(record_cutter *cutter, int64_t position, splitscan_error *error) {
    csv_cutter *self = (csv_cutter *)cutter;
    bool started = terminated_start_at_record(cutter, position, error);
    cutter->scanned += self->base.has_mark ? UTF8_MARK_LENGTH : 0;
    self->place = cutter->scan_start = (scan_place){cutter->scanned, CSV_FIELD_START};
    return started;
}

/* A range that starts inside a byte order mark scans from the end of that. */
static bool leave_mark(record_cutter *cutter, scan_place *place, splitscan_error *error) {
    uint8_t bytes[2 * UTF8_MARK_LENGTH];
    text_span span = {cutter->start - UTF8_MARK_LENGTH, cutter->start + UTF8_MARK_LENGTH};
    if (!cutter->peek(cutter->peek_context, &span, bytes, error))
        return false;
    if (span.start > cutter->start - UTF8_MARK_LENGTH &&
        mark_length_in(bytes, (size_t)(span.end - span.start)))
        *place = (scan_place){span.start + UTF8_MARK_LENGTH, CSV_FIELD_START};
    return true;
}

static bool start_later(record_cutter *cutter, scan_place known, splitscan_error *error) {
    csv_cutter *self = (csv_cutter *)cutter;
    state_map map;
    if (!csv_map_states(cutter, known.position, cutter->start, &map, error))
        return false;
    self->place = (scan_place){cutter->start, map.after[known.state]};
    return (cutter->start >= UTF8_MARK_LENGTH || leave_mark(cutter, &self->place, error)) &&
           terminated_start_later(cutter, self->place, error);
}

/* The tail is enough if the bytes before it tell its state, and a row ends in it. */
static csv_outcome pass_window(csv_cutter *self, csv_state state, const uint8_t *bytes, size_t length) {
    uint32_t *scratch = self->base.value_ends;
    size_t tail = length - MIN(length, TAIL_SIZE);
    state_map map = csv_map_bytes(self, bytes + tail - MIN(tail, TAIL_SIZE), MIN(tail, TAIL_SIZE));
    if (!is_one_state(&map) && !memchr(bytes, self->machine.syntax.quote, tail))
        map = csv_map_bytes(self, bytes, tail);
    else if (!is_one_state(&map))
        return machine_pass(&self->machine, state, bytes, length, scratch);
    csv_outcome outcome =
        machine_pass(&self->machine, map.after[state], bytes + tail, length - tail, scratch);
    if (!outcome.last_row_end)
        return machine_pass(&self->machine, state, bytes, length, scratch);
    outcome.last_row_end += tail;
    return outcome;
}

static size_t find_end(record_cutter *cutter, const uint8_t *bytes, size_t length, scan_place *place) {
    csv_cutter *self = (csv_cutter *)cutter;
    size_t mark = place->position == 0 ? mark_length_in(bytes, length) : 0;
    /* An LF may follow a CR in the last byte. */
    size_t held_back = bytes[length - 1] == '\r';
    size_t passed = length - mark - held_back;
    csv_outcome outcome = pass_window(self, place->state, bytes + mark, passed);
    place->state = (uint8_t)(held_back ? machine_step(&self->machine, outcome.state, '\r') : outcome.state);
    return outcome.last_row_end ? mark + outcome.last_row_end : 0;
}

static void destroy(record_cutter *cutter) {
    free(((csv_cutter *)cutter)->earlier_text.data);
    terminated_destroy(cutter);
}

static record_cutter *create(const splitscan_options *options, const scanner_type *scanner,
                             splitscan_error *error) {
    csv_cutter *self = (csv_cutter *)terminated_create(sizeof *self, &csv_format, options, scanner, error);
    if (!self)
        return NULL;
    self->base.scan = scan;
    self->base.check_end = check_end;
    uint64_t limit = options->max_quoted_length ? options->max_quoted_length : USUAL_MAX_QUOTED_LENGTH;
    self->max_quoted_length = (int64_t)MIN(limit, UNBOUNDED / 2);
    if (machine_init(&self->machine, options, scanner, error))
        return &self->base.cutter;
    destroy(&self->base.cutter);
    return NULL;
}

const record_format csv_format = {.create = create,
                                  .destroy = destroy,
                                  .start_at_record = start_at_record,
                                  .start_later = start_later,
                                  .step = terminated_step,
                                  .find_end = find_end,
                                  .map_states = csv_map_states,
                                  .state_at_record = CSV_FIELD_START};
