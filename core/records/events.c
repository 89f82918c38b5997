/* Records of several lines, such as log events. A line end ends a record if the line after it matches the
 * record start, or if it ends the text. */
#include "plugin/pattern.h"
#include "terminated.h"

#include <inttypes.h>

/* Of a line whose end has not been found yet, the pattern first gets this much. */
#define FIRST_LOOK ((size_t)256)

#define SLICES_PER_UPDATE 32

/* First bytes that make a line match, whatever follows. The events of a log share theirs for a long time, as
 * with a date, and comparing those is several times faster than asking the pattern. */
typedef struct {
    uint64_t bytes[2];
    uint64_t mask[2];
} known_start;

typedef struct {
    terminated_cutter base;
    compiled_pattern *pattern;
    uint8_t by_first_byte[256]; /* the match_outcome of each */
    known_start known;
    unsigned slices_to_update;
} event_cutter;

/* A line that starts at `line`, and goes on to a line end or beyond the `length` bytes that there are. */
static match_outcome match_open_line(event_cutter *self, const uint8_t *line, size_t length, bool ends_text) {
    if (length == 0)
        return ends_text ? MATCH_YES : MATCH_NEEDS_MORE;
    for (size_t look = FIRST_LOOK;; look *= 4) {
        size_t size = MIN(look, length);
        const uint8_t *end = find_line_end(line, size);
        match_outcome outcome = built_pattern_engine->match(
            self->pattern, line, end ? (size_t)(end - line) : size, end || (size == length && ends_text));
        if (outcome != MATCH_NEEDS_MORE || size == length)
            return outcome;
    }
}

static size_t terminator_start(const uint8_t *bytes, size_t end) {
    return end - 1 - (end >= 2 && memcmp(bytes + end - 2, "\r\n", 2) == 0);
}

static bool has_known_start(known_start known, const uint8_t *line) {
    uint64_t bytes[2];
    memcpy(bytes, line, sizeof bytes);
    return (((bytes[0] & known.mask[0]) ^ known.bytes[0]) | ((bytes[1] & known.mask[1]) ^ known.bytes[1])) ==
           0;
}

/* From a line that matches. */
static void update_known_start(event_cutter *self, const uint8_t *line, size_t length) {
    self->slices_to_update = SLICES_PER_UPDATE;
    for (size_t size = 1; size <= MIN(length, sizeof self->known.bytes); size++) {
        if (built_pattern_engine->match(self->pattern, line, size, false) != MATCH_YES)
            continue;
        self->known = (known_start){0};
        memcpy(self->known.bytes, line, size);
        memset(self->known.mask, 0xff, size);
        return;
    }
}

/* The line after the slice's terminator number `index`. */
static match_outcome match_line(event_cutter *self, const text_slice *slice, size_t index, size_t count) {
    size_t start = slice->ends[index] - slice->base;
    const uint8_t *line = slice->data + start;
    if (index + 1 == count)
        return match_open_line(self, line, MIN(slice->length - start, SPLITSCAN_MAX_RECORD),
                               self->base.cutter.text->at_end);
    size_t length = terminator_start(slice->data, slice->ends[index + 1] - slice->base) - start;
    match_outcome outcome = built_pattern_engine->match(self->pattern, line, length, true);
    if (outcome == MATCH_YES && self->slices_to_update == 0)
        update_known_start(self, line, length);
    return outcome;
}

/* Keeps the terminators from number `index` on while their lines' first bytes settle it. It has no branch
 * that depends on which way. Returns where it stopped. */
static inline size_t keep_while_settled(const event_cutter *self, const text_slice *slice, size_t index,
                                        size_t count, size_t *kept) {
    known_start known = self->known;
    uint32_t *ends = slice->ends;
    uint32_t *out = ends + *kept;
    for (size_t base = slice->base; index < count && ends[index] - base + sizeof known.bytes <= slice->length;
         index++) {
        const uint8_t *line = slice->data + (ends[index] - base);
        /* A known start makes MATCH_YES of MATCH_NEEDS_MORE. */
        unsigned outcome = self->by_first_byte[*line];
        outcome -= (outcome == MATCH_NEEDS_MORE) & has_known_start(known, line);
        if (outcome > MATCH_YES)
            break;
        *out = ends[index];
        out += outcome;
    }
    *kept = (size_t)(out - ends);
    return index;
}

/* For the line at `start` in the slice, which the pattern cannot tell yet. */
static bool read_more_of_line(event_cutter *self, const text_slice *slice, size_t start,
                              match_outcome outcome, splitscan_error *error) {
    record_cutter *cutter = &self->base.cutter;
    size_t length = slice->length - start;
    if (outcome == MATCH_TOO_COSTLY || length >= SPLITSCAN_MAX_RECORD)
        return FAIL(error, LIMIT,
                    "the record start takes too many steps on the line at offset %" PRId64
                    ": make it match only the start of a line, with no repeat inside a repeat",
                    cutter->scanned + (int64_t)start);
    /* Doubling keeps the time linear. A short line is not waited for longer than it takes, as on a pipe. */
    int64_t more = length > SLICE_SIZE ? (int64_t)length : 1;
    return cursor_need(cutter->text, cutter->scanned - slice->base, cutter->text->end + more, error);
}

static bool scan(terminated_cutter *base, text_slice *slice, scan_result *found, splitscan_error *error) {
    event_cutter *self = (event_cutter *)base;
    if (!scan_terminators(base, slice, found, error))
        return false;
    size_t lines = found->count;
    found->count = 0;
    self->slices_to_update -= self->slices_to_update > 0;
    for (size_t i = 0; (i = keep_while_settled(self, slice, i, lines, &found->count)) < lines; i++) {
        match_outcome outcome = match_line(self, slice, i, lines);
        if (outcome > MATCH_YES) {
            /* The next slice starts with this terminator, if the range still needs to know. */
            size_t start = slice->ends[i] - slice->base;
            slice->limit = terminator_start(slice->data, start);
            return slice->limit > 0 || read_more_of_line(self, slice, start, outcome, error);
        }
        slice->ends[found->count] = slice->ends[i];
        found->count += outcome == MATCH_YES;
    }
    return true;
}

static bool start_later(record_cutter *cutter, scan_place known, splitscan_error *error) {
    (void)known;
    return terminated_start_later(cutter, (scan_place){.position = cutter->start}, error);
}

static size_t find_end(record_cutter *cutter, const uint8_t *bytes, size_t length, scan_place *place) {
    (void)place;
    for (size_t start = length - 1; start > 0; start--) {
        bool starts_line = bytes[start - 1] == '\n' || (bytes[start - 1] == '\r' && bytes[start] != '\n');
        if (starts_line &&
            match_open_line((event_cutter *)cutter, bytes + start, length - start, false) == MATCH_YES)
            return start;
    }
    return 0;
}

static void destroy(record_cutter *cutter) {
    event_cutter *self = (event_cutter *)cutter;
    if (self->pattern)
        built_pattern_engine->destroy(self->pattern);
    terminated_destroy(cutter);
}

static bool compile(event_cutter *self, const char *pattern, splitscan_error *error) {
    if (!built_pattern_engine)
        return FAIL(error, UNAVAILABLE, "this build takes no record start: it needs PCRE2");
    self->pattern = built_pattern_engine->compile(pattern, error);
    if (!self->pattern)
        return false;
    for (unsigned first = 0; first < 256; first++) {
        bool is_empty = first == '\n' || first == '\r';
        self->by_first_byte[first] = (uint8_t)built_pattern_engine->match(
            self->pattern, &(uint8_t){(uint8_t)first}, !is_empty, is_empty);
    }
    return true;
}

static record_cutter *create(const splitscan_options *options, const scanner_type *scanner,
                             splitscan_error *error) {
    event_cutter *self =
        (event_cutter *)terminated_create(sizeof *self, &event_format, options, scanner, error);
    if (!self)
        return NULL;
    self->base.scan = scan;
    self->known.bytes[0] = 1; /* outside its mask, so no line has it */
    if (compile(self, options->record_start, error))
        return &self->base.cutter;
    destroy(&self->base.cutter);
    return NULL;
}

const record_format event_format = {.create = create,
                                    .destroy = destroy,
                                    .start_at_record = terminated_start_at_record,
                                    .start_later = start_later,
                                    .step = terminated_step,
                                    .find_end = find_end};
