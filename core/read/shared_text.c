/* Taking windows out of a pipeline, and cutting them into pieces. */
#include "shared_text.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* A thread that is back this soon takes the next piece itself, since waking another would cost more than it
 * gains. Tuned on a Zen 3 virtual machine. */
#define QUICK_NANOSECONDS 30000
/* The most that Linux allows any user by default. With 64 KiB, the two ends would keep waking each other. */
#define PIPE_SIZE ((int)MIB)

void shared_text_start(shared_text *text, text_pipeline *pipeline, scan_place first, int64_t stored_length) {
    text->pipeline = pipeline;
    text->stored_length = stored_length;
    text->stored_done = 0;
    text->decoded = text->position = first.position;
    text->state = first.state;
    text->has_ended = text->is_decoded = false;
    text->rest_length = 0;
    error_clear(&text->failure);
    if (pipeline->input.kind != INPUT_STREAM)
        return;
    if (fcntl(pipeline->input.descriptor, F_GETPIPE_SZ) < PIPE_SIZE)
        fcntl(pipeline->input.descriptor, F_SETPIPE_SZ, PIPE_SIZE);
}

static text_block *take_ahead(shared_text *text) {
    text_block *block = text->first_ahead;
    if (block)
        text->first_ahead = block->next;
    return block;
}

void shared_text_stop(shared_text *text) {
    while (text->first_ahead)
        block_give_back(take_ahead(text));
    free(text->rest.data);
    text->rest = (buffer){0};
}

/* A pipe of plain text is read straight into a block. */
static bool read_block(shared_text *text, text_block **block, splitscan_error *error) {
    text_pipeline *pipeline = text->pipeline;
    *block = block_take(&pipeline->thread, USUAL_BLOCK_SIZE, error);
    return *block && input_read(&pipeline->input, text->decoded, (*block)->memory.data, USUAL_BLOCK_SIZE,
                                &(*block)->length, error);
}

/* Takes what the cursor has in view. That needs no copy where the view is the rest of a decoder's window. */
static bool take_view(shared_text *text, byte_cursor *cursor, text_block **block, splitscan_error *error) {
    size_t length = (size_t)(cursor->end - text->decoded);
    bool is_window = cursor->data == cursor->window.data && cursor->stream->hand_over;
    *block = is_window ? cursor->stream->hand_over(cursor->stream)
                       : block_take(&text->pipeline->thread, USUAL_BLOCK_SIZE, error);
    if (!*block)
        return false;
    (*block)->length = is_window ? length : MIN(length, USUAL_BLOCK_SIZE);
    (*block)->text = cursor_at(cursor, text->decoded);
    if (!is_window)
        (*block)->text = memcpy((*block)->memory.data, (*block)->text, (*block)->length);
    return true;
}

/* Leaves *block NULL or empty at the end. */
static bool take_block(shared_text *text, text_block **block, splitscan_error *error) {
    text_pipeline *pipeline = text->pipeline;
    byte_cursor *cursor = stages_output(&pipeline->stages, &pipeline->stored);
    bool is_past_view = text->decoded >= cursor->window_start + (int64_t)cursor->window.length;
    if (cursor == &pipeline->stored && is_past_view && !cursor->at_end)
        return read_block(text, block, error);
    if (!pipeline_map_long_carry(pipeline, error) ||
        !cursor_need(cursor, text->decoded, text->decoded + 1, error))
        return false;
    return cursor->end == text->decoded || take_view(text, cursor, block, error);
}

void shared_text_decode_ahead(shared_text *text) {
    text_block *block = NULL;
    take_block(text, &block, &text->failure);
    /* Each window is confirmed here, as its piece's reader cannot do that. A change also explains any damage.
     */
    pipeline_check(text->pipeline, true, &text->failure);
    text->is_decoded = text->failure.status || !block || block->length == 0;
    if (text->is_decoded) {
        block_give_back(block);
        return;
    }
    text->decoded += (int64_t)block->length;
    block->next = NULL;
    *(text->first_ahead ? &text->last_ahead->next : &text->first_ahead) = block;
    text->last_ahead = block;
}

static int64_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

static void let_go(text_piece *piece, bool has_ended) {
    work_queue *queue = piece->text->pipeline->thread.member.queue;
    piece->text->has_ended = has_ended;
    piece->text->is_held = false;
    piece->text = NULL;
    if (!piece->was_quick)
        queue_wake_one(queue);
    piece->let_go_at = now();
}

static void note_progress(text_piece *piece, shared_text *text) {
    bool is_complete = text->is_decoded && !text->failure.status;
    int64_t done = is_complete ? text->stored_length : MIN(text->pipeline->stored.end, text->stored_length);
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
    if (!text->first_ahead && !text->is_decoded)
        shared_text_decode_ahead(text);
    note_progress(piece, text);
    piece->block = take_ahead(text);
    piece->is_block_new = piece->block;
    if (!piece->block) {
        if (!text->failure.status)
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
    if (!piece->is_block_new && piece->text && !take_window(piece, error))
        return false;
    if (piece->text && !piece->block) {
        *error = piece->text->failure;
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
                          .cutter = cutter,
                          .start = text->position,
                          .rest = text->rest,
                          .rest_length = text->rest_length,
                          .was_quick = piece->was_quick};
    text->rest = unused;
    text->position += (int64_t)text->rest_length;
    return take_window(piece, error);
}

void piece_stop(text_piece *piece) {
    if (piece->text)
        let_go(piece, true);
    if (piece->let_go_at)
        piece->was_quick = now() - piece->let_go_at < QUICK_NANOSECONDS;
    piece->let_go_at = 0;
    block_give_back(piece->block);
    piece->block = NULL;
}
