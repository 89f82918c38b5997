/* Mapping the states of each step, and joining the maps. */
#include "csv_lookback.h"

#include <string.h>

#define FIRST_STEP ((int64_t)KIB)
/* A step is scanned up to three times, so it stays in the L2 cache. */
#define LARGEST_STEP ((int64_t)(256 * KIB))

typedef struct {
    state_map states;
    /* For each state at the start: how many bytes its quoted field surely goes on for. */
    int64_t stays_open[CSV_STATES];
} field_map;

static field_map map_fields(csv_cutter *self, const uint8_t *bytes, size_t length) {
    const csv_syntax *syntax = &self->machine.syntax;
    bool last_byte_tells =
        length && bytes[length - 1] != syntax->escape && !memchr(bytes, syntax->quote, length);
    size_t first = last_byte_tells ? length - 1 : 0;
    /* After one byte at most three states are left, and the rest is scanned once from each. */
    csv_outcome outcomes[CSV_STATES];
    bool is_known[CSV_STATES] = {false};
    field_map map = {.states = {{CSV_UNQUOTED, CSV_FIELD_START, CSV_QUOTED, CSV_ESCAPED, CSV_CLOSED}}};
    for (csv_state state = 0; length && state < CSV_STATES; state++) {
        csv_state next = machine_step(&self->machine, state, bytes[first]);
        if (!is_known[next])
            outcomes[next] = machine_pass(&self->machine, next, bytes + first + 1, length - first - 1, NULL);
        is_known[next] = true;
        map.states.after[state] = (uint8_t)outcomes[next].state;
        if (is_in_quoted_field(state) && is_in_quoted_field(outcomes[next].state) &&
            !outcomes[next].has_opening)
            map.stays_open[state] = (int64_t)length;
    }
    return map;
}

state_map csv_map_bytes(csv_cutter *self, const uint8_t *bytes, size_t length) {
    return map_fields(self, bytes, length).states;
}

static field_map join(field_map earlier, const field_map *later) {
    for (size_t state = 0; state < CSV_STATES; state++) {
        uint8_t between = earlier.states.after[state];
        earlier.states.after[state] = later->states.after[between];
        earlier.stays_open[state] += earlier.stays_open[state] ? later->stays_open[between] : 0;
    }
    return earlier;
}

/* A state whose field would be past the limit cannot be the true one, so it may lead where the others do. */
static state_map without_long_fields(field_map map, int64_t limit) {
    for (size_t state = 0; state < CSV_STATES; state++)
        if (map.stays_open[state] >= limit)
            map.states.after[state] = map.states.after[CSV_FIELD_START];
    return map.states;
}

static state_map map_from_beginning(csv_cutter *self, const uint8_t *bytes, size_t length,
                                    const field_map *later) {
    size_t mark = mark_length_in(bytes, length);
    state_map map = join(map_fields(self, bytes + mark, length - mark), later).states;
    memset(map.after, map.after[CSV_FIELD_START], sizeof map.after);
    return map;
}

bool csv_map_states(record_cutter *cutter, int64_t from, int64_t until, state_map *map,
                    splitscan_error *error) {
    csv_cutter *self = (csv_cutter *)cutter;
    field_map total = map_fields(self, NULL, 0);
    *map = total.states;
    for (int64_t step = FIRST_STEP; until > from && !is_one_state(map); step = MIN(2 * step, LARGEST_STEP)) {
        int64_t start = MAX(until - step, from);
        /* With a few bytes more, no step starts inside a byte order mark. */
        text_span span = {start - UTF8_MARK_LENGTH, until};
        if (!buffer_reserve(&self->earlier_text, (size_t)(span.end - span.start), error) ||
            !cutter->peek(cutter->peek_context, &span, self->earlier_text.data, error))
            return false;
        if (span.start > start - UTF8_MARK_LENGTH) {
            *map = map_from_beginning(self, self->earlier_text.data, (size_t)(span.end - span.start), &total);
            return true;
        }
        total = join(
            map_fields(self, self->earlier_text.data + UTF8_MARK_LENGTH, (size_t)MAX(span.end - start, 0)),
            &total);
        *map = without_long_fields(total, self->max_quoted_length);
        until = start;
    }
    return true;
}
