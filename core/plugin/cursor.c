/* Moving the view between windows and the carry. */
#include "cursor.h"

#include <stdlib.h>
#include <string.h>

/* A straddling record usually ends early in the next window, so that window joins the carry in steps that
 * start small and double. */
#define SMALLEST_STEP ((size_t)256)
#define LARGEST_STEP (256 * KIB)

bool cursor_seek(byte_cursor *cursor, int64_t position, splitscan_error *error) {
    if (!cursor->stream->seek(cursor->stream, &position, error))
        return false;
    *cursor = (byte_cursor){.stream = cursor->stream,
                            .data = (const uint8_t *)"",
                            .start = position,
                            .end = position,
                            .window_start = position,
                            .carry = cursor->carry,
                            .claim = cursor->claim};
    return true;
}

static int64_t window_end(const byte_cursor *cursor) {
    return cursor->window_start + (int64_t)cursor->window.length;
}

void cursor_trim(byte_cursor *cursor) {
    if (!cursor->claim.size)
        return;
    free(cursor->carry.data);
    cursor->carry = (buffer){0};
    claim_release(&cursor->claim);
}

static bool reserve_carry(byte_cursor *cursor, size_t size, splitscan_error *error) {
    return (size <= UNCLAIMED_SIZE || claim_raise(&cursor->claim, roundup(size, MIB), error)) &&
           buffer_reserve(&cursor->carry, size, error);
}

static bool carry_from(byte_cursor *cursor, int64_t keep, splitscan_error *error) {
    size_t kept = (size_t)(cursor->end - keep);
    bool carried = cursor->data == cursor->carry.data;
    /* Moving only when that frees as much as it moves keeps the cost linear. */
    if (carried && (size_t)(keep - cursor->start) < kept)
        return true;
    if (!carried && !reserve_carry(cursor, kept + SMALLEST_STEP, error))
        return false;
    memmove(cursor->carry.data, cursor_at(cursor, keep), kept);
    cursor->data = cursor->carry.data;
    cursor->start = keep;
    return true;
}

static bool next_window(byte_cursor *cursor, splitscan_error *error) {
    if (cursor->claim.owner && thread_is_cancelled(cursor->claim.owner))
        return FAIL_CANCELLED(error);
    byte_window window = {0};
    if (!cursor->stream->next(cursor->stream, &window, error))
        return false;
    cursor->at_end = window.length == 0;
    cursor->window = window;
    cursor->window_start = cursor->end;
    return true;
}

static bool append_to_carry(byte_cursor *cursor, int64_t keep, splitscan_error *error) {
    size_t step = MIN(MAX((size_t)(cursor->end - keep), SMALLEST_STEP), LARGEST_STEP);
    step = MIN(step, (size_t)(window_end(cursor) - cursor->end));
    size_t held = (size_t)(cursor->end - cursor->start);
    if (!reserve_carry(cursor, held + step, error))
        return false;
    memcpy(cursor->carry.data + held, cursor->window.data + (cursor->end - cursor->window_start), step);
    cursor->data = cursor->carry.data;
    cursor->end += (int64_t)step;
    return true;
}

bool cursor_extend(byte_cursor *cursor, int64_t keep, splitscan_error *error) {
    if (cursor->at_end)
        return true;
    bool lasting = cursor->window.lasting;
    bool window_used_up = cursor->end == window_end(cursor);
    if (cursor->stream->forget)
        cursor->stream->forget(cursor->stream, keep);
    if (!lasting && (window_used_up || keep < cursor->window_start) && !carry_from(cursor, keep, error))
        return false;
    if (window_used_up && !next_window(cursor, error))
        return false;
    if (cursor->at_end)
        return true;
    if (!lasting && keep < cursor->window_start)
        return append_to_carry(cursor, keep, error);
    if (!lasting) {
        cursor->data = cursor->window.data;
        cursor->start = cursor->window_start;
    }
    cursor->end = window_end(cursor);
    return true;
}

bool cursor_need(byte_cursor *cursor, int64_t keep, int64_t until, splitscan_error *error) {
    while (cursor->end < until && !cursor->at_end)
        if (!cursor_extend(cursor, MIN(keep, cursor->end), error))
            return false;
    return true;
}
