/* A text that can only be read from its start, shared among the threads of a job. They take turns to hold it.
 * The holder takes the next window, cuts it after a record, and lets go. Then it works on its piece while
 * the next holder goes on:
 *
 *     windows    [ . . . . . . . . | . . ][ . . . . . . . . . | . ][ . . . .
 *     pieces     [ thread A        ][ rest + thread B         ][ rest + thread A
 *
 * If a window has no sure end of a record, the holder keeps the text and reads on, as a reader on its own
 * would. */
#pragma once

#include "records/format.h"
#include "window_supply.h"

/* Tuned on a Zen 3 virtual machine. */
#define QUICK_NANOSECONDS ((int64_t)30000)

typedef struct {
    window_supply supply;
    atomic_bool has_ended;      /* no piece is left */
    _Atomic int64_t piece_time; /* in nanoseconds: a moving average, as windows differ in length */

    atomic_bool is_held;   /* only the holder touches the rest */
    int64_t stored_length; /* for progress; 0 for a pipe */
    int64_t stored_done;
    int64_t position; /* of the next piece */
    buffer rest;      /* its first bytes */
    size_t rest_length;
    uint8_t state; /* of the record format, after those */
} shared_text;

/* For the holder, who must be decoding too. The pipeline has the start of its first record in view. */
void shared_text_start(shared_text *text, text_pipeline *pipeline, scan_place first, int64_t stored_length);
/* Frees what it holds. */
void shared_text_stop(shared_text *text);

/* Whether waking another thread for a piece would cost more than it gains. */
static inline bool shared_text_is_quick(const shared_text *text) {
    return text->piece_time < QUICK_NANOSECONDS;
}

/* One piece, as a stream. */
typedef struct {
    byte_stream stream;
    shared_text *text;
    bool holds_text;
    job_thread *thread;
    record_cutter *cutter;
    int64_t start;
    buffer rest;
    size_t rest_length;
    text_block *block;
    bool is_block_new;   /* it has not been delivered yet */
    int64_t stored_done; /* its share of the progress */
    int64_t let_go_at;   /* in nanoseconds; 0 once it has been stopped */
} text_piece;

/* For the holder, whose hold passes to the piece. */
bool piece_start(text_piece *piece, shared_text *text, record_cutter *cutter, splitscan_error *error);
/* A piece that is stopped while it holds the text ends that text. */
void piece_stop(text_piece *piece);
