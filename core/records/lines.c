/* Lines: every terminator ends a record. */
#include "lookback.h"
#include "terminated.h"

#include <string.h>

static bool start_later(record_cutter *cutter, scan_place known, splitscan_error *error) {
    scan_place place = {.position = cutter->start};
    if (delimiter_overlaps_itself(cutter->delimiter) &&
        !find_scan_start(cutter->text, cutter->delimiter, cutter->start, known.position, &place.position,
                         error))
        return false;
    return terminated_start_later(cutter, place, error);
}

static bool is_cheap_cut(const record_cutter *cutter, const uint8_t *around) {
    return has_scan_start(cutter->delimiter, around, cutter->cut_reach);
}

static size_t find_last_line_end(const uint8_t *bytes, size_t length) {
    const uint8_t *last = memrchr(bytes, '\n', length);
    /* An LF may follow a CR in the last byte. */
    last = last ? last : memrchr(bytes, '\r', length - 1);
    return last ? (size_t)(last + 1 - bytes) : 0;
}

/* It looks at ever longer tails, since what follows the end gets copied. */
static size_t find_end(record_cutter *cutter, const uint8_t *bytes, size_t length, scan_place *place) {
    (void)place;
    for (size_t tail = KIB; tail <= USUAL_BLOCK_SIZE; tail *= 16) {
        size_t size = MIN(tail + 2 * cutter->delimiter->length, length);
        const uint8_t *from = bytes + length - size;
        size_t end = cutter->delimiter->length ? find_sure_match(cutter->delimiter, from, size)
                                               : find_last_line_end(from, size);
        if (end || size == length)
            return end ? length - size + end : 0;
    }
    return 0;
}

static record_cutter *create(const splitscan_options *options, const scanner_type *scanner,
                             splitscan_error *error) {
    terminated_cutter *self = terminated_create(sizeof *self, &line_format, options, scanner, error);
    if (self && delimiter_overlaps_itself(&self->delimiter))
        self->cutter.cut_reach = SPLITSCAN_MAX_DELIMITER + self->delimiter.length;
    return (record_cutter *)self;
}

const record_format line_format = {.create = create,
                                   .destroy = terminated_destroy,
                                   .start_at_record = terminated_start_at_record,
                                   .start_later = start_later,
                                   .step = terminated_step,
                                   .find_end = find_end,
                                   .is_cheap_cut = is_cheap_cut};
