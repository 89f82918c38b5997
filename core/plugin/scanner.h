/* The interface of a scanner. It finds the terminators in a slice of bytes, and knows nothing of splits. */
#pragma once

#include "plugin/csv_syntax.h"
#include "plugin/delimiter.h"

/* A slice and the positions found in it stay in the L1 cache until the caller has used them. Tuned on a Zen
 * 3, whose L1 has 32 KiB. */
#define SLICE_SIZE (16 * KIB)
/* Slices end on addresses that are multiples of this where they can, which suits vector loops. */
#define SLICE_ALIGNMENT ((size_t)256)
/* Room for a terminator at every byte, and for vector stores that run past the last. */
#define SLICE_POSITIONS (SLICE_SIZE + 2 * SLICE_ALIGNMENT)

/* Asks for the terminators that start in data[0, limit), matched left to right without overlap. All of such a
 * terminator lies in data[0, length). */
typedef struct {
    const uint8_t *data;
    size_t limit; /* 1 to SLICE_SIZE */
    size_t length;
    uint32_t base;  /* the position of data[0] */
    uint32_t *ends; /* receives the position after each terminator */
} text_slice;

/* Whether the byte at `at` is the CR of a CR LF. The LF may lie past the limit. */
static inline bool starts_cr_lf(const text_slice *slice, size_t at) {
    return slice->data[at] == '\r' && at + 1 < slice->length && slice->data[at + 1] == '\n';
}

typedef struct {
    size_t count;
    /* With the default terminators: 1 if all are one byte long, 2 if all are CR LF, 0 if the scanner cannot
     * tell. Ignored with a delimiter. */
    uint32_t width;
    bool failed;
} scan_result;

typedef struct {
    /* Optional. Makes state that free() releases, unless there is a destroy. Fails with
     * SPLITSCAN_ERROR_UNAVAILABLE where the scanner cannot run. */
    void *(*create)(const record_delimiter *delimiter, splitscan_error *error);
    void (*destroy)(void *state);
    scan_result (*scan)(void *state, const record_delimiter *delimiter, const text_slice *slice);
    /* Optional. Takes a scan for the rows of CSV as far as it easily can, perhaps nowhere. It stops before a
     * quote that is next to unquoted text. */
    void (*scan_rows)(const csv_syntax *syntax, const text_slice *slice, row_scan *scan);
    /* Optional. What this CPU lacks for the scanner, or NULL. */
    const char *(*missing_feature)(void);
} scanner_type;
