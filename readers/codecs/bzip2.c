/* Splittable bzip2. Position 0 of the text is the split's first block; earlier blocks have negative
 * positions. An index of the blocks seen so far maps between positions and compressed offsets. */
#include "bzip2_chain.h"
#include "decoder.h"
#include "support/array.h"

#include <stdlib.h>
#include <string.h>

#define FIRST_BACKWARD_STEP ((int64_t)(64 * KIB))

typedef struct {
    int64_t marker;   /* NO_BLOCK for the end of the file */
    int64_t position; /* of its first byte of text */
} block_place;

typedef struct {
    byte_stream stream;
    block_chain chain;
    /* Consecutive blocks. All but the last have been decoded at some time, and so has the last if damage
     * follows it. Empty for a split without blocks.
     */
    block_place *places;
    size_t place_count;
    bool knows_first_block; /* of the file: it is places[0] */
    size_t decoded;         /* the index of the block in chain.current, or SIZE_MAX */
    size_t index;           /* of the block that holds `position`, or of one before that */
    int64_t position;
    splitscan_error damage_after; /* the decoded block; it is reported once that block has been delivered */
} bzip2_stream;

static bool insert_place(bzip2_stream *self, size_t index, block_place place, splitscan_error *error) {
    const block_place *last = ARRAY_APPEND(self->places, self->place_count);
    if (!last)
        return FAIL_MEMORY(error);
    memmove(self->places + index + 1, self->places + index, (self->place_count - 1 - index) * sizeof place);
    self->places[index] = place;
    return true;
}

/* Tries the marker. *sound says whether it starts a block; other failures are errors. */
static bool try_block(bzip2_stream *self, int64_t marker, bool *sound, splitscan_error *error) {
    self->decoded = SIZE_MAX;
    chain_move_to(&self->chain, marker);
    bool decoded;
    *sound = chain_advance(&self->chain, &decoded, error);
    if (error->status == SPLITSCAN_ERROR_DATA)
        error_clear(error);
    return error->status == SPLITSCAN_OK;
}

static bool find_last_marker(block_chain *chain, int64_t from, int64_t until, int64_t *last,
                             splitscan_error *error) {
    chain_move_to(chain, NO_BLOCK);
    for (*last = NO_BLOCK;; from = *last + 1) {
        int64_t found;
        if (!chain_find_block_marker(chain, from, until, &found, error))
            return false;
        if (found == NO_BLOCK)
            return true;
        *last = found;
    }
}

/* Decodes the nearest sound block that starts before `marker`, and stores where that is. With none before, it
 * stores NO_BLOCK and moves to the first block of the file. Either way chain.next then says what comes next.
 */
static bool decode_block_before(bzip2_stream *self, int64_t marker, int64_t *found, splitscan_error *error) {
    int64_t until = marker;
    for (int64_t step = FIRST_BACKWARD_STEP, false_markers = 0; until > 0;) {
        int64_t from = MAX(until - 8 * step, 0);
        if (!find_last_marker(&self->chain, from, until, found, error))
            return false;
        bool sound = false;
        if (*found != NO_BLOCK && !try_block(self, *found, &sound, error))
            return false;
        if (sound)
            return true;
        false_markers += *found != NO_BLOCK;
        if (false_markers > MAX_FALSE_MARKERS)
            return fail_damaged("bzip2", *found / 8, "no sound block", error);
        until = *found == NO_BLOCK ? from : *found;
        step = MIN(2 * step, MAX_BLOCK_BYTES);
    }
    *found = NO_BLOCK;
    return chain_start_file(&self->chain, error);
}

static bool index_one_earlier(bzip2_stream *self, splitscan_error *error) {
    block_place first = self->places[0];
    int64_t marker;
    if (!decode_block_before(self, first.marker, &marker, error))
        return false;
    if (self->chain.next != first.marker)
        return fail_damaged("bzip2", first.marker / 8, "the block before this one is not sound", error);
    self->knows_first_block = marker == NO_BLOCK;
    if (self->knows_first_block)
        return true;
    self->decoded = 0;
    int64_t position = first.position - (int64_t)self->chain.current.output->length;
    return insert_place(self, 0, (block_place){marker, position}, error);
}

/* Notes that chain.current is the block at `index`. */
static bool note_decoded(bzip2_stream *self, size_t index, splitscan_error *error) {
    self->decoded = index;
    block_place after = {self->chain.next,
                         self->places[index].position + (int64_t)self->chain.current.output->length};
    if (index + 1 == self->place_count)
        return insert_place(self, index + 1, after, error);
    block_place known = self->places[index + 1];
    return (known.marker == after.marker && known.position == after.position) ||
           FAIL(error, CHANGED, "the file changed while it was read");
}

static bool decode_block(bzip2_stream *self, size_t index, splitscan_error *error) {
    if (self->decoded == index)
        return true;
    self->decoded = SIZE_MAX;
    if (self->chain.next != self->places[index].marker)
        chain_move_to(&self->chain, self->places[index].marker);
    bool decoded;
    if (chain_advance(&self->chain, &decoded, error))
        return note_decoded(self, index, error);
    if (!decoded || error->status != SPLITSCAN_ERROR_DATA)
        return false;
    chain_move_to(&self->chain, NO_BLOCK);
    self->decoded = index;
    self->damage_after = *error;
    error_clear(error);
    return true;
}

static bool next(byte_stream *stream, byte_window *window, splitscan_error *error) {
    bzip2_stream *self = (bzip2_stream *)stream;
    for (; self->place_count && self->places[self->index].marker != NO_BLOCK; self->index++) {
        if (self->index + 1 < self->place_count && self->position >= self->places[self->index + 1].position)
            continue;
        if (!decode_block(self, self->index, error))
            return false;
        size_t skip = (size_t)(self->position - self->places[self->index].position);
        bool is_used_up = skip >= self->chain.current.output->length;
        if (is_used_up && self->index + 1 == self->place_count) {
            *error = self->damage_after;
            return false;
        }
        if (is_used_up)
            continue;
        window->data = self->chain.current.output->text + skip;
        window->length = self->chain.current.output->length - skip;
        window->block = self->chain.current.output;
        self->position += (int64_t)window->length;
        break;
    }
    return true;
}

static bool seek(byte_stream *stream, int64_t *position, splitscan_error *error) {
    bzip2_stream *self = (bzip2_stream *)stream;
    while (self->place_count && *position < self->places[0].position && !self->knows_first_block)
        if (!index_one_earlier(self, error))
            return false;
    self->position = *position = self->place_count ? MAX(*position, self->places[0].position) : 0;
    self->index = 0;
    return true;
}

static int64_t locate(byte_stream *stream, int64_t offset) {
    const bzip2_stream *self = (bzip2_stream *)stream;
    size_t low = 0;
    size_t high = self->place_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        int64_t marker = self->places[middle].marker;
        if (marker != NO_BLOCK && marker / 8 < offset)
            low = middle + 1;
        else
            high = middle;
    }
    if (self->place_count == 0)
        return 0;
    return low < self->place_count ? self->places[low].position : UNBOUNDED;
}

/* A marker that starts no sound block is either part of an earlier block, by chance, or damage that this
 * split must answer for. The block before it tells which, and where the next real one is. */
static bool start_at_split(bzip2_stream *self, int64_t start, int64_t end, splitscan_error *error) {
    int64_t marker;
    bool sound = false;
    chain_move_to(&self->chain, NO_BLOCK);
    if (!chain_find_block_marker(&self->chain, 8 * start, 8 * end, &marker, error) ||
        (marker != NO_BLOCK && !try_block(self, marker, &sound, error)))
        return false;
    if (marker == NO_BLOCK)
        return true;
    if (sound)
        return insert_place(self, 0, (block_place){marker, 0}, error) && note_decoded(self, 0, error);
    int64_t before;
    if (!decode_block_before(self, marker, &before, error))
        return false;
    bool by_chance = self->chain.next > marker || self->chain.next == NO_BLOCK;
    if (by_chance)
        marker = self->chain.next;
    return marker == NO_BLOCK || marker >= 8 * end || insert_place(self, 0, (block_place){marker, 0}, error);
}

static bool attach(byte_stream *stream, const codec_input *input, splitscan_error *error) {
    bzip2_stream *self = (bzip2_stream *)stream;
    int64_t end = MIN(input->likely_end, UNBOUNDED / 8);
    self->chain.compressed = input->compressed;
    self->chain.parts.thread = input->thread;
    self->chain.guess_until = 8 * end;
    self->place_count = 0;
    self->decoded = SIZE_MAX;
    self->knows_first_block = input->start == 0;
    if (input->start > 0)
        return start_at_split(self, input->start, end, error);
    return chain_start_file(&self->chain, error) &&
           insert_place(self, 0, (block_place){self->chain.next, 0}, error);
}

static void detach(byte_stream *stream) {
    chain_stop(&((bzip2_stream *)stream)->chain);
}

static void destroy(byte_stream *stream) {
    free(((bzip2_stream *)stream)->places);
    free(stream);
}

static byte_stream *create(splitscan_error *error) {
    bzip2_stream *self = allocate(1, sizeof *self, error);
    if (self)
        self->stream = (byte_stream){.next = next, .seek = seek, .destroy = destroy};
    return (byte_stream *)self;
}

const codec_type bzip2_codec = {.create = create, .attach = attach, .detach = detach, .locate = locate};
