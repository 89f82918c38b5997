/* Finding the rows of CSV from a known state: by the scanner's vectors where it can, else a byte at a time.
 */
#pragma once

#include "plugin/scanner.h"

typedef struct {
    csv_syntax syntax;
    void (*scan_rows)(const csv_syntax *syntax, const text_slice *slice, row_scan *scan); /* or NULL */
    uint8_t next[CSV_STATES][256];
    bool matters[2][256]; /* outside quotes, and inside */
    size_t plain_length;  /* bytes to take one at a time when the scanner stops */
    size_t usual_gap;
} csv_machine;

bool machine_init(csv_machine *machine, const splitscan_options *options, const scanner_type *scanner,
                  splitscan_error *error);

static inline csv_state machine_step(const csv_machine *machine, csv_state state, uint8_t byte) {
    return machine->next[state][byte];
}

/* Scans up to the slice's limit. False if it stops early, at text that follows a closing quote. To go on from
 * there, set the state to CSV_UNQUOTED. */
bool machine_scan(csv_machine *machine, const text_slice *slice, row_scan *scan);

/* Turns a scan's `count` line ends into terminators, by dropping each CR that an LF follows. */
scan_result find_rows(const text_slice *slice, size_t count);

typedef struct {
    csv_state state;
    bool has_opening;    /* the quoted field that it ends in, if any, opened in these bytes */
    size_t last_row_end; /* 0 if there is none */
} csv_outcome;

/* Passes over any number of bytes, and over their faults. It finds row ends only if it has `scratch`, with
 * SLICE_POSITIONS entries. */
csv_outcome machine_pass(csv_machine *machine, csv_state state, const uint8_t *bytes, size_t length,
                         uint32_t *scratch);
