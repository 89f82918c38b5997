/* Walking from one bzip2 block to the next, while idle threads decode those ahead. */
#include "bzip2_chain.h"

#include "decoder.h"

#include <string.h>

#define HEADER_BYTES 4
/* A block holds 900 KB, in which runs of a byte are short. Text that is all runs makes that 46 MB. */
#define USUAL_BLOCK_TEXT (5 * MIB / 4)
#define MAX_BLOCK_TEXT (45 * MIB)

/* Brings bytes up to `until` into view, as far as the file has them, and keeps those from `keep` on. */
static bool view(block_chain *chain, int64_t keep, int64_t until, splitscan_error *error) {
    byte_cursor *compressed = chain->compressed;
    if ((keep < compressed->start || keep > compressed->end) && !cursor_seek(compressed, keep, error))
        return false;
    return cursor_need(compressed, keep, until, error);
}

static uint64_t bits_at(const block_chain *chain, int64_t bit, unsigned count) {
    return read_bits(cursor_at(chain->compressed, bit / 8), (size_t)(bit % 8), count);
}

/* The first marker of either kind in [from, until), or NO_BLOCK. Keeps the bytes from bit `keep` on in view,
 * or none if that is UNBOUNDED. */
static bool search(block_chain *chain, int64_t keep, int64_t from, int64_t until, int64_t *found,
                   splitscan_error *error) {
    const byte_cursor *compressed = chain->compressed;
    const int64_t marker_span = MARKER_BITS / 8 + 1;
    for (*found = NO_BLOCK; from < until;) {
        int64_t first = from / 8;
        if (!view(chain, MIN(keep / 8, first), first + marker_span, error))
            return false;
        int64_t end = MIN(compressed->end, until / 8 + marker_span);
        if (end < first + marker_span - 1)
            break;
        int64_t bit = find_marker(cursor_at(compressed, first), (size_t)(end - first), (size_t)(from % 8));
        if (bit >= 0 && 8 * first + bit < until)
            *found = 8 * first + bit;
        if (bit >= 0 || compressed->at_end)
            break;
        from = 8 * end - MARKER_BITS + 1;
    }
    return true;
}

bool chain_find_block_marker(block_chain *chain, int64_t from, int64_t until, int64_t *found,
                             splitscan_error *error) {
    for (;; from = *found + 1) {
        if (!search(chain, UNBOUNDED, from, until, found, error))
            return false;
        if (*found == NO_BLOCK || bits_at(chain, *found, MARKER_BITS) == BLOCK_MARKER)
            return true;
    }
}

void chain_move_to(block_chain *chain, int64_t marker) {
    parts_clear(&chain->parts);
    chain->next = marker;
    chain->whole_stream = false;
}

void chain_stop(block_chain *chain) {
    parts_clear(&chain->parts);
    part_release(&chain->current);
    chain->text_size = 0;
}

/* Queues the block at `start`, guessing that it ends at the first marker from `search_from` on. It queues
 * nothing if there is no such marker, or no room to work ahead. */
static bool enqueue(block_chain *chain, int64_t start, int64_t search_from, splitscan_error *error) {
    decoded_part part = {.start = start};
    if (!search(chain, chain->next, search_from, start + 8 * MAX_BLOCK_BYTES, &part.end, error))
        return false;
    size_t bits = (size_t)(part.end - start);
    size_t text_size = MAX(chain->text_size + chain->text_size / 4, USUAL_BLOCK_TEXT);
    bool is_needed = chain->parts.count == 0;
    if (part.end == NO_BLOCK ||
        !part_prepare(&chain->parts, &part, wrapped_size(bits), text_size, is_needed, error))
        return error->status == SPLITSCAN_OK;
    wrap_block(&part, cursor_at(chain->compressed, start / 8), (size_t)(start % 8), bits);
    parts_post(&chain->parts, &part);
    return true;
}

static bool guess_ahead(block_chain *chain, splitscan_error *error) {
    /* An end marker, its checksum, padding and the next stream's header lie between two streams' blocks. */
    const int64_t stream_gap = MARKER_BITS + CHECKSUM_BITS + 8 + 8 * HEADER_BYTES;
    size_t wanted = parts_wanted(&chain->parts);
    for (size_t count = 0; count < chain->parts.count && chain->parts.count < wanted;) {
        count = chain->parts.count;
        int64_t start = parts_end(&chain->parts);
        if (!view(chain, chain->next / 8, howmany(start + MARKER_BITS, 8), error))
            return false;
        if (bits_at(chain, start, MARKER_BITS) == END_MARKER &&
            !search(chain, chain->next, start + 1, start + stream_gap, &start, error))
            return false;
        if (start == NO_BLOCK || start >= chain->guess_until ||
            bits_at(chain, start, MARKER_BITS) != BLOCK_MARKER)
            return true;
        if (!enqueue(chain, start, start + MARKER_BITS, error))
            return false;
    }
    return true;
}

/* What was decoded ahead gives way to the block that is needed now. */
static bool decode_with_room(block_chain *chain, splitscan_error *error) {
    decoded_part *part = &chain->current;
    job_thread *thread = chain->parts.thread;
    parts_clear(&chain->parts);
    block_give_back(part->output);
    part->output = block_await(thread, MAX_BLOCK_TEXT, error);
    if (part->output)
        part->outcome = part->decode(part, &thread->member.scratch);
    return part->output;
}

/* Makes `current` the block at `next`, and stores where it ends. */
static bool decode_next(block_chain *chain, int64_t *end, splitscan_error *error) {
    decoded_part *part = &chain->current;
    *end = chain->next + MARKER_BITS - 1;
    for (int false_markers = 0; false_markers <= MAX_FALSE_MARKERS; false_markers++) {
        part_release(part);
        if (parts_start(&chain->parts) != chain->next)
            parts_clear(&chain->parts);
        if (!chain->parts.count && !enqueue(chain, chain->next, *end + 1, error))
            return false;
        if (false_markers == 0 && !guess_ahead(chain, error))
            return false;
        if (!parts_take(&chain->parts, chain->next, part))
            break;
        *end = part->end;
        if (part->outcome == PART_NEEDS_ROOM && !decode_with_room(chain, error))
            return false;
        if (part->outcome == PART_OUT_OF_MEMORY)
            return FAIL_MEMORY(error);
        chain->text_size = part->output->length;
        if (part->outcome == PART_DECODED)
            return true;
    }
    return fail_damaged("bzip2", chain->next / 8, "the block is cut short, or fails its checksum", error);
}

static bool need_bits(block_chain *chain, int64_t bit, int64_t count, splitscan_error *error) {
    int64_t until = howmany(bit + count, 8);
    return view(chain, bit / 8, until, error) &&
           (chain->compressed->end >= until || fail_cut_short("bzip2", chain->compressed->end, error));
}

/* Zeros may follow the last stream, as tapes and block devices leave them. */
static bool skip_padding(block_chain *chain, int64_t at, splitscan_error *error) {
    const byte_cursor *compressed = chain->compressed;
    while (at < compressed->end) {
        for (; at < compressed->end; at++)
            if (*cursor_at(compressed, at))
                return fail_damaged("bzip2", at, GARBAGE_AFTER_ZEROS, error);
        if (!view(chain, at, at + 1, error))
            return false;
    }
    return true;
}

/* Moves *bit past the stream header that starts there, or to NO_BLOCK at the end of the file. */
static bool enter_stream(block_chain *chain, int64_t *bit, splitscan_error *error) {
    int64_t at = *bit / 8;
    if (!view(chain, at, at + HEADER_BYTES, error))
        return false;
    const uint8_t *header = cursor_at(chain->compressed, at);
    if (chain->compressed->end == at || (at > 0 && header[0] == 0)) {
        *bit = NO_BLOCK;
        return skip_padding(chain, at, error);
    }
    *bit += (int64_t)8 * HEADER_BYTES;
    chain->whole_stream = true;
    chain->stream_checksum = 0;
    bool is_header = chain->compressed->end >= at + HEADER_BYTES && memcmp(header, "BZh", 3) == 0 &&
                     header[3] >= '1' && header[3] <= '9';
    return is_header || fail_damaged("bzip2", at, NO_VALID_HEADER, error);
}

/* From a place where a marker must be, goes through any ends and starts of streams to the next block. */
static bool settle_on_block(block_chain *chain, int64_t bit, splitscan_error *error) {
    while (bit != NO_BLOCK) {
        if (!need_bits(chain, bit, MARKER_BITS + CHECKSUM_BITS, error))
            return false;
        uint64_t marker = bits_at(chain, bit, MARKER_BITS);
        if (marker == BLOCK_MARKER)
            break;
        if (marker != END_MARKER)
            return fail_damaged("bzip2", bit / 8, "no block marker", error);
        if (chain->whole_stream && bits_at(chain, bit + MARKER_BITS, CHECKSUM_BITS) != chain->stream_checksum)
            return fail_damaged("bzip2", bit / 8, "the stream's checksum does not match", error);
        bit = roundup(bit + MARKER_BITS + CHECKSUM_BITS, 8);
        if (!enter_stream(chain, &bit, error))
            return false;
    }
    chain->next = bit;
    return true;
}

bool chain_start_file(block_chain *chain, splitscan_error *error) {
    int64_t bit = 0;
    chain_move_to(chain, NO_BLOCK);
    return enter_stream(chain, &bit, error) && settle_on_block(chain, bit, error);
}

bool chain_advance(block_chain *chain, bool *decoded, splitscan_error *error) {
    int64_t end;
    *decoded = decode_next(chain, &end, error);
    if (!*decoded)
        return false;
    uint32_t so_far = chain->stream_checksum;
    chain->stream_checksum = (so_far << 1 | so_far >> 31) ^ (uint32_t)chain->current.context;
    return settle_on_block(chain, end, error);
}
