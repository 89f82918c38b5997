/* Cutting the windows of a shared text into pieces. */
#include "shared_text.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

void shared_text_start(shared_text *text, text_pipeline *pipeline, scan_place first, int64_t stored_length) {
    supply_start(&text->supply, pipeline, first.position);
    text->stored_length = stored_length;
    text->stored_done = 0;
    text->position = first.position;
    text->state = first.state;
    text->has_ended = false;
    text->piece_time = 2 * QUICK_NANOSECONDS;
    text->rest_length = 0;
}

void shared_text_stop(shared_text *text) {
    supply_stop(&text->supply);
    free(text->rest.data);
    text->rest = (buffer){0};
}

static int64_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

static void let_go(text_piece *piece, bool has_ended) {
    shared_text *text = piece->text;
    text->has_ended = has_ended;
    text->is_held = piece->holds_text = false;
    if (!shared_text_is_quick(text))
        queue_wake_one(piece->thread->member.queue);
    piece->let_go_at = now();
}

static void note_progress(text_piece *piece) {
    shared_text *text = piece->text;
    bool is_read = text->supply.is_complete && !text->supply.failure.status;
    int64_t stored_end = text->supply.stored_end;
    int64_t done = is_read ? text->stored_length : MIN(stored_end, text->stored_length);
    piece->stored_done += MAX(done - text->stored_done, 0);
    text->stored_done = MAX(done, text->stored_done);
}

/* Leaves the bytes from `end` on to the next piece. */
static bool cut_block(text_piece *piece, size_t end, splitscan_error *error) {
    shared_text *text = piece->text;
    text->rest_length = piece->block->length - end;
    if (!buffer_reserve(&text->rest, text->rest_length + 1, error))
        return false;
    memcpy(text->rest.data, piece->block->text + end, text->rest_length);
    text->position -= (int64_t)text->rest_length;
    piece->block->length = end;
    let_go(piece, false);
    return true;
}

/* Makes the text's next window the piece's block. If a record ends in it, so does the piece. After a failure
 * the piece has no block, and still holds the text. */
static bool take_window(text_piece *piece, splitscan_error *error) {
    shared_text *text = piece->text;
    block_give_back(piece->block);
    piece->block = supply_take(&text->supply, piece->thread);
    note_progress(piece);
    piece->is_block_new = piece->block;
    if (!piece->block) {
        if (!text->supply.failure.status)
            let_go(piece, true);
        return true;
    }
    scan_place place = {text->position, text->state};
    size_t end =
        piece->cutter->format->find_end(piece->cutter, piece->block->text, piece->block->length, &place);
    text->position += (int64_t)piece->block->length;
    text->state = place.state;
    return end == 0 || cut_block(piece, end, error);
}

static bool next(byte_stream *stream, byte_window *window, splitscan_error *error) {
    text_piece *piece = (text_piece *)stream;
    if (piece->rest_length) {
        *window = (byte_window){.data = piece->rest.data, .length = piece->rest_length};
        piece->rest_length = 0;
        return true;
    }
    if (!piece->is_block_new && piece->holds_text && !take_window(piece, error))
        return false;
    if (piece->holds_text && !piece->block) {
        *error = piece->text->supply.failure;
        return false;
    }
    if (piece->is_block_new)
        *window =
            (byte_window){.data = piece->block->text, .length = piece->block->length, .block = piece->block};
    piece->is_block_new = false;
    return true;
}

static bool stay_at_start(byte_stream *stream, int64_t *position, splitscan_error *error) {
    (void)error;
    *position = ((text_piece *)stream)->start;
    return true;
}

bool piece_start(text_piece *piece, shared_text *text, record_cutter *cutter, splitscan_error *error) {
    buffer unused = piece->rest;
    *piece = (text_piece){.stream = {.next = next, .seek = stay_at_start},
                          .text = text,
                          .holds_text = true,
                          .thread = cutter->text->claim.owner,
                          .cutter = cutter,
                          .start = text->position,
                          .rest = text->rest,
                          .rest_length = text->rest_length};
    text->rest = unused;
    text->position += (int64_t)text->rest_length;
    return take_window(piece, error);
}

void piece_stop(text_piece *piece) {
    if (piece->holds_text)
        let_go(piece, true);
    if (piece->let_go_at)
        piece->text->piece_time = (3 * piece->text->piece_time + now() - piece->let_go_at) / 4;
    piece->let_go_at = 0;
    block_give_back(piece->block);
    piece->block = NULL;
}
