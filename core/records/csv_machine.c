/* The plain state machine, and its turns with the scanner. */
#include "csv_machine.h"

#include <string.h>

#define SHORTEST_PLAIN_LENGTH SLICE_ALIGNMENT
#define LONGEST_PLAIN_LENGTH (4 * KIB)

/* With 0 at index 0, the set would hold NUL. */
#define LINE_ENDS                                                                                            \
    { [0] = 1, ['\n'] = '\n', ['\r'] = '\r' }

static bool is_line_end(uint8_t byte) {
    return byte == '\n' || byte == '\r';
}

static bool ends_field(const csv_syntax *syntax, uint8_t byte) {
    return byte == syntax->separator || byte == syntax->field_ends[byte % 16];
}

static csv_state next_state(const csv_syntax *syntax, csv_state state, uint8_t byte) {
    if (state == CSV_ESCAPED)
        return CSV_QUOTED;
    if (state == CSV_QUOTED && byte == syntax->quote)
        return CSV_CLOSED;
    if (state == CSV_QUOTED)
        return syntax->escape && byte == syntax->escape ? CSV_ESCAPED : CSV_QUOTED;
    if (ends_field(syntax, byte))
        return CSV_FIELD_START;
    return byte == syntax->quote && state != CSV_UNQUOTED ? CSV_QUOTED : CSV_UNQUOTED;
}

static bool prepare_syntax(csv_syntax *syntax, const splitscan_options *options, splitscan_error *error) {
    uint8_t quote = options->quote ? (uint8_t)options->quote : '"';
    *syntax = (csv_syntax){.quote = quote,
                           .escape = (uint8_t)options->escape == quote ? 0 : (uint8_t)options->escape,
                           .separator = options->separator ? (uint8_t)options->separator : '|',
                           .field_ends = LINE_ENDS,
                           .quote_and_line_ends = LINE_ENDS};
    syntax->quote_and_line_ends[quote % 16] = quote;
    for (const char *byte = options->separator ? "" : ",;\t"; *byte; byte++)
        syntax->field_ends[*byte % 16] = (uint8_t)*byte;
    if (ends_field(syntax, quote) || ends_field(syntax, syntax->escape) || is_line_end(syntax->separator))
        return FAIL(error, ARGUMENT,
                    "the separator must differ from the quote and the escape, and none may be a line end%s",
                    options->separator ? ""
                                       : "; comma, semicolon, tab and | are separators unless you give one");
    return true;
}

bool machine_init(csv_machine *machine, const splitscan_options *options, const scanner_type *scanner,
                  splitscan_error *error) {
    *machine = (csv_machine){.plain_length = SHORTEST_PLAIN_LENGTH};
    if (!prepare_syntax(&machine->syntax, options, error))
        return false;
    /* A set has no place for the quotes that are left. No usual one is among them. */
    uint8_t quote = machine->syntax.quote;
    if (quote < 128 && quote % 16 != '\n' && quote % 16 != '\r')
        machine->scan_rows = scanner->scan_rows;
    for (unsigned byte = 0; byte < 256; byte++) {
        for (csv_state state = 0; state < CSV_STATES; state++)
            machine->next[state][byte] = (uint8_t)next_state(&machine->syntax, state, (uint8_t)byte);
        machine->matters[false][byte] = byte == quote || is_line_end((uint8_t)byte);
        machine->matters[true][byte] = machine->next[CSV_QUOTED][byte] != CSV_QUOTED;
    }
    return true;
}

/* The first byte from `at` on that matters, or else the last before the limit. */
static inline size_t find_next(const bool matters[256], const uint8_t *data, size_t at, size_t limit) {
    for (; at + 8 < limit; at += 8) {
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++)
            if (__builtin_expect(matters[data[at + i]], 0))
                return at + i;
    }
    while (at + 1 < limit && !matters[data[at]])
        at++;
    return at;
}

static bool scan_plainly(const csv_machine *machine, const text_slice *slice, size_t limit, row_scan *scan) {
    const uint8_t *data = slice->data;
    csv_state state = scan->state;
    size_t at = scan->at;
    for (; at < limit; at++) {
        size_t from = at;
        if (state <= CSV_QUOTED)
            at = find_next(machine->matters[state == CSV_QUOTED], data, at, limit);
        if (at > from && state != CSV_QUOTED)
            state = machine_step(machine, CSV_UNQUOTED, data[at - 1]);
        csv_state next = machine_step(machine, state, data[at]);
        if (state == CSV_CLOSED && next == CSV_UNQUOTED)
            break;
        if (state == CSV_FIELD_START && next == CSV_QUOTED)
            scan->opening = at;
        if (next == CSV_FIELD_START && is_line_end(data[at]) && slice->ends)
            slice->ends[scan->count++] = slice->base + (uint32_t)at + 1;
        state = next;
    }
    scan->at = at;
    scan->state = state;
    return at == limit;
}

bool machine_scan(csv_machine *machine, const text_slice *slice, row_scan *scan) {
    scan->usual_gap = machine->usual_gap;
    while (scan->at < slice->limit) {
        size_t start = scan->at;
        if (machine->scan_rows)
            machine->scan_rows(&machine->syntax, slice, scan);
        /* Where stray quotes come thick, the scanner is asked ever less often. */
        machine->plain_length = scan->at - start >= SHORTEST_PLAIN_LENGTH
                                    ? SHORTEST_PLAIN_LENGTH
                                    : MIN(2 * machine->plain_length, LONGEST_PLAIN_LENGTH);
        if (!scan_plainly(machine, slice, MIN(scan->at + machine->plain_length, slice->limit), scan))
            return false;
    }
    if (slice->limit >= SLICE_SIZE / 4 && slice->ends)
        machine->usual_gap = slice->limit / (scan->count + 1);
    return true;
}

scan_result find_rows(const text_slice *slice, size_t count) {
    uint32_t *ends = slice->ends;
    size_t rows = 0;
    size_t followed = count - (count && ends[count - 1] - slice->base == slice->length);
    for (size_t i = 0, base = slice->base + 1; i < followed; i++) {
        ends[rows] = ends[i];
        rows += memcmp(slice->data + (ends[i] - base), "\r\n", 2) != 0;
    }
    if (followed < count)
        ends[rows++] = ends[followed];
    size_t pairs = count - rows;
    return (scan_result){.count = rows, .width = pairs == 0 ? 1 : pairs == rows ? 2 : 0};
}

csv_outcome machine_pass(csv_machine *machine, csv_state state, const uint8_t *bytes, size_t length,
                         uint32_t *scratch) {
    csv_outcome outcome = {.state = state};
    for (size_t done = 0; done < length; done += SLICE_SIZE) {
        text_slice slice = {bytes + done, MIN(length - done, SLICE_SIZE), length - done, 0, scratch};
        row_scan scan = {.state = outcome.state, .opening = NO_OPENING};
        while (!machine_scan(machine, &slice, &scan))
            scan.state = CSV_UNQUOTED;
        outcome.state = scan.state;
        outcome.has_opening |= scan.opening != NO_OPENING;
        size_t last = scratch && scan.count ? scratch[scan.count - 1] : 0;
        outcome.last_row_end = last ? done + last + starts_cr_lf(&slice, last - 1) : outcome.last_row_end;
    }
    return outcome;
}
