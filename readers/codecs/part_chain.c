/* The queue of guessed parts. */
#include "part_chain.h"

#include <string.h>

#define GROWTH 4
#define LARGE_PART (4 * MIB)

static decoded_part *queued(part_chain *chain, size_t index) {
    return &chain->queue[(chain->first + index) % MAX_QUEUED_PARTS];
}

size_t parts_wanted(part_chain *chain) {
    size_t share = queue_share(&chain->thread->member);
    return MIN(share, MAX_QUEUED_PARTS);
}

bool parts_are_enough(const part_chain *chain, size_t wanted) {
    return chain->count + chain->large_count >= wanted;
}

int64_t parts_start(const part_chain *chain) {
    return chain->count ? chain->queue[chain->first % MAX_QUEUED_PARTS].start : -1;
}

int64_t parts_end(const part_chain *chain) {
    return chain->count ? chain->queue[(chain->first + chain->count - 1) % MAX_QUEUED_PARTS].end : -1;
}

void part_release(decoded_part *part) {
    block_give_back(part->input);
    block_give_back(part->output);
    part->input = part->output = NULL;
}

bool part_prepare(part_chain *chain, decoded_part *part, size_t input_size, size_t text_size, bool is_needed,
                  splitscan_error *error) {
    text_size = MIN(MAX(text_size, 1), MAX_PART_TEXT);
    part->output =
        is_needed ? block_await(chain->thread, text_size, error) : block_try(chain->thread, text_size);
    if (!part->output || input_size == 0)
        return part->output;
    part->input =
        is_needed ? block_take(chain->thread, input_size, error) : block_try(chain->thread, input_size);
    if (!part->input) {
        part_release(part);
        return false;
    }
    part->bytes = part->input->text;
    part->size = input_size;
    return true;
}

/* Few formats say how long a part's text is, so it starts again with more room if need be. */
static void run(work_item *work, buffer *scratch) {
    decoded_part *part = (decoded_part *)work;
    /* One sweep brings the block into this core's cache. A decoder's small stores would each wait for the
     * core that read its old text. Where the two share no cache, zstd then takes 60% longer. */
    if (part->is_large)
        memset(part->output->memory.data, 0, MIN(part->likely_length, part->output->memory.capacity));
    for (;;) {
        part->outcome = part->decode(part, scratch);
        size_t size = part->output->memory.capacity;
        bool may_grow = part->outcome == PART_NEEDS_ROOM && size < MAX_PART_TEXT;
        text_block *larger =
            may_grow ? block_try(part->output->claim.owner, MIN(GROWTH * size, MAX_PART_TEXT)) : NULL;
        if (!larger)
            return;
        block_give_back(part->output);
        part->output = larger;
    }
}

void parts_post(part_chain *chain, const decoded_part *part) {
    decoded_part *slot = queued(chain, chain->count++);
    *slot = *part;
    slot->work.run = run;
    slot->is_large = part->output->memory.capacity >= LARGE_PART;
    slot->likely_length = chain->latest_length;
    chain->large_count += slot->is_large;
    queue_post(&chain->thread->member, &slot->work);
}

static decoded_part *remove_first(part_chain *chain) {
    decoded_part *part = queued(chain, 0);
    chain->first++;
    chain->count--;
    chain->large_count -= part->is_large;
    return part;
}

static void drop_before(part_chain *chain, int64_t start) {
    while (chain->count && queued(chain, 0)->start < start) {
        decoded_part *part = remove_first(chain);
        queue_withdraw(&chain->thread->member, &part->work);
        part_release(part);
    }
}

bool parts_take(part_chain *chain, int64_t start, decoded_part *part) {
    drop_before(chain, start);
    if (!chain->count || queued(chain, 0)->start != start)
        return false;
    queue_await(&chain->thread->member, &queued(chain, 0)->work);
    *part = *remove_first(chain);
    chain->latest_length = part->outcome == PART_DECODED ? part->output->length : 0;
    return true;
}

void parts_clear(part_chain *chain) {
    drop_before(chain, INT64_MAX);
}
