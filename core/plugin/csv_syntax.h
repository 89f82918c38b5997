/* What the CSV format shares with the scanners that can find its rows.
 *
 *                      other                              other
 *     FIELD_START  ------------->  UNQUOTED  <----------------------------+
 *          |                                                              |
 *          | quote            escape, then any byte                       |
 *          +------->  QUOTED  <------------------->  ESCAPED              |
 *                      |  ^                                               |
 *                quote |  | quote                                         |
 *                      v  |                                               |
 *                     CLOSED  --------------------------------------------+
 *
 * Outside QUOTED and ESCAPED, a separator or a line end leads to FIELD_START, and a line end ends the row. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    CSV_UNQUOTED, /* first, as it is right for a scan from a row's terminator */
    CSV_FIELD_START,
    CSV_QUOTED,
    CSV_ESCAPED,
    CSV_CLOSED
} csv_state;

#define CSV_STATES 5

static inline bool is_inside_quotes(csv_state state) {
    return state == CSV_QUOTED || state == CSV_ESCAPED;
}

/* Whether the latest byte belongs to a quoted field. */
static inline bool is_in_quoted_field(csv_state state) {
    return state >= CSV_QUOTED;
}

/* In a set, a byte stands at the index of its own low four bits. */
typedef struct {
    uint8_t quote;
    uint8_t escape; /* 0: none */
    uint8_t separator;
    uint8_t field_ends[16]; /* the others, besides the separator */
    uint8_t quote_and_line_ends[16];
} csv_syntax;

#define NO_OPENING SIZE_MAX

/* How far a scan for rows has come in a slice. */
typedef struct {
    size_t at;
    csv_state state;
    size_t opening; /* of the quoted field that it is in, or NO_OPENING if that lies before the slice */
    size_t count; /* of the CRs and LFs outside quotes. The position after each is in the slice's array, if it
                     has one. */
    size_t usual_gap; /* bytes from one of those to the next, lately */
} row_scan;
