/* A contiguous view of a stream. It copies only what straddles two windows:
 *
 *     stream     ...  window 1        ][        window 2            ...
 *                           [keep ....][.... end)
 *                                |        |
 *                                v        v
 *     carry                 [ its rest | a step of window 2 ]
 *
 * The view lies in the current window while that holds all from `keep` on. When the window runs out, its rest
 * moves to the carry, and the next window is appended to it in steps. Once `keep` has moved into that window,
 * the view goes back there. Lasting windows lie end to end, so they need no carry. */
#pragma once

#include "source.h"
#include "support/budget.h"

typedef struct {
    byte_stream *stream;
    const uint8_t *data; /* the view: bytes [start, end) */
    int64_t start;
    int64_t end;
    bool at_end;
    byte_window window;
    int64_t window_start;
    buffer carry;
    memory_claim claim; /* for a large carry */
} byte_cursor;

/* Empties the view. Afterwards `start` says where the stream really is. */
bool cursor_seek(byte_cursor *cursor, int64_t position, splitscan_error *error);

/* Adds at least one byte to the view, or sets at_end. Bytes before `keep` may leave it; the rest may move. */
bool cursor_extend(byte_cursor *cursor, int64_t keep, splitscan_error *error);

/* Extends the view until it holds [keep, until), or the stream ends. */
bool cursor_need(byte_cursor *cursor, int64_t keep, int64_t until, splitscan_error *error);

/* Between two inputs: gives a large carry back to the job's budget. */
void cursor_trim(byte_cursor *cursor);

static inline const uint8_t *cursor_at(const byte_cursor *cursor, int64_t position) {
    return cursor->data + (position - cursor->start);
}
