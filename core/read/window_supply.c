/* Taking windows out of a pipeline, and keeping them until they are wanted. */
#include "window_supply.h"

#include <fcntl.h>
#include <string.h>

/* The most that Linux allows any user by default. With 64 KiB, the two ends would keep waking each other. */
#define PIPE_SIZE ((int)MIB)

void supply_start(window_supply *supply, text_pipeline *pipeline, int64_t position) {
    supply->pipeline = pipeline;
    supply->decoded = position;
    supply->stored_end = 0;
    supply->decoder = NULL;
    supply->is_complete = false;
    supply->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    error_clear(&supply->failure);
    if (pipeline->input.kind == INPUT_STREAM && fcntl(pipeline->input.descriptor, F_GETPIPE_SZ) < PIPE_SIZE)
        fcntl(pipeline->input.descriptor, F_SETPIPE_SZ, PIPE_SIZE);
}

static void add_last(window_supply *supply, text_block *block) {
    block->next = NULL;
    pthread_mutex_lock(&supply->lock);
    *(supply->first ? &supply->last->next : &supply->first) = block;
    supply->last = block;
    supply->ready += block->memory.capacity;
    pthread_mutex_unlock(&supply->lock);
}

static text_block *take_first(window_supply *supply) {
    if (!supply->ready)
        return NULL;
    pthread_mutex_lock(&supply->lock);
    text_block *block = supply->first;
    supply->first = block->next;
    supply->ready -= block->memory.capacity;
    pthread_mutex_unlock(&supply->lock);
    return block;
}

void supply_stop(window_supply *supply) {
    while (supply->ready)
        block_give_back(take_first(supply));
}

/* A pipe of plain text is read straight into a block. */
static bool read_block(window_supply *supply, text_block **block, splitscan_error *error) {
    text_pipeline *pipeline = supply->pipeline;
    *block = block_take(&pipeline->thread, USUAL_BLOCK_SIZE, error);
    return *block && input_read(&pipeline->input, supply->decoded, (*block)->memory.data, USUAL_BLOCK_SIZE,
                                &(*block)->length, error);
}

/* Takes what the cursor has in view. That needs no copy where the view is the rest of a decoder's window. */
static bool take_view(window_supply *supply, byte_cursor *cursor, text_block **block,
                      splitscan_error *error) {
    size_t length = (size_t)(cursor->end - supply->decoded);
    bool is_window = cursor->data == cursor->window.data && cursor->stream->hand_over;
    *block = is_window ? cursor->stream->hand_over(cursor->stream)
                       : block_take(&supply->pipeline->thread, USUAL_BLOCK_SIZE, error);
    if (!*block)
        return false;
    (*block)->length = is_window ? length : MIN(length, USUAL_BLOCK_SIZE);
    (*block)->text = cursor_at(cursor, supply->decoded);
    if (!is_window)
        (*block)->text = memcpy((*block)->memory.data, (*block)->text, (*block)->length);
    return true;
}

/* Leaves *block NULL or empty at the end. */
static bool take_block(window_supply *supply, text_block **block, splitscan_error *error) {
    text_pipeline *pipeline = supply->pipeline;
    byte_cursor *cursor = stages_output(&pipeline->stages, &pipeline->stored);
    bool is_past_view = supply->decoded >= cursor->window_start + (int64_t)cursor->window.length;
    if (cursor == &pipeline->stored && is_past_view && !cursor->at_end)
        return read_block(supply, block, error);
    if (!pipeline_map_long_carry(pipeline, error) ||
        !cursor_need(cursor, supply->decoded, supply->decoded + 1, error))
        return false;
    return cursor->end == supply->decoded || take_view(supply, cursor, block, error);
}

static void add_window(window_supply *supply) {
    text_block *block = NULL;
    take_block(supply, &block, &supply->failure);
    /* Each window is confirmed here, as its piece's reader cannot do that. A change also explains any damage.
     */
    pipeline_check(supply->pipeline, true, &supply->failure);
    supply->stored_end = supply->pipeline->stored.end;
    if (supply->failure.status || !block || block->length == 0) {
        block_give_back(block);
        supply->is_complete = true;
        return;
    }
    supply->decoded += (int64_t)block->length;
    add_last(supply, block);
}

void supply_decode(window_supply *supply, const job_thread *thread) {
    if (!supply->is_complete) {
        supply->decoder = supply->pipeline->stages.count ? thread : NULL;
        add_window(supply);
    }
    supply->is_decoding = false;
}

static bool is_ready_or_unattended(void *context) {
    const window_supply *supply = context;
    return supply_is_ready(supply) || !supply->is_decoding;
}

text_block *supply_take(window_supply *supply, job_thread *thread) {
    while (!supply_is_ready(supply)) {
        if (supply_try_decoding(supply))
            supply_decode(supply, thread);
        else
            queue_work_until(&thread->member, is_ready_or_unattended, supply);
    }
    return take_first(supply);
}
