/* A text that can only be read from its start, shared among the threads of a job. They take turns to hold it.
 * The holder decodes or reads the next window, cuts it after a record, and lets go. Then it works on its
 * piece while the next holder decodes:
 *
 *     windows    [ . . . . . . . . | . . ][ . . . . . . . . . | . ][ . . . .
 *     pieces     [ thread A        ][ rest + thread B         ][ rest + thread A
 *
 * If a window has no sure end of a record, the holder keeps the text and reads on, as a reader on its own
 * would. */
#pragma once

#include "pipeline.h"
#include "records/format.h"

typedef struct {
    atomic_bool is_held; /* only the holder touches the rest */
    bool has_ended;      /* no piece is left */
    text_pipeline *pipeline;
    int64_t stored_length; /* for progress; 0 for a pipe */
    int64_t stored_done;

    int64_t decoded; /* bytes of text that have been taken from the pipeline */
    bool is_decoded; /* to its end, or up to `failure` */
    text_block *first_ahead;
    text_block *last_ahead;

    int64_t position; /* of the next piece */
    buffer rest;      /* its first bytes */
    size_t rest_length;
    uint8_t state; /* of the record format, after those */
    splitscan_error failure;
} shared_text;

/* For the holder. The pipeline has the start of its first record in view. */
void shared_text_start(shared_text *text, text_pipeline *pipeline, scan_place first, int64_t stored_length);
/* Decodes one window more, for a later piece. */
void shared_text_decode_ahead(shared_text *text);
/* Frees what it holds. */
void shared_text_stop(shared_text *text);

/* One piece, as a stream. */
typedef struct {
    byte_stream stream;
    shared_text *text; /* while it holds it */
    record_cutter *cutter;
    int64_t start;
    buffer rest;
    size_t rest_length;
    text_block *block;
    bool is_block_new;   /* it has not been delivered yet */
    int64_t stored_done; /* its share of the progress */
    int64_t let_go_at;   /* in nanoseconds; 0 once it has been stopped */
    bool was_quick;      /* the work on this thread's piece before */
} text_piece;

/* For the holder, whose hold passes to the piece. */
bool piece_start(text_piece *piece, shared_text *text, record_cutter *cutter, splitscan_error *error);
/* A piece that is stopped while it holds the text ends that text. */
void piece_stop(text_piece *piece);
