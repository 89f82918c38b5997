/* Writing views. */
#include "view_column.h"

#include <stdlib.h>
#include <string.h>

#define LONGEST_INLINE 12

typedef union {
    struct {
        uint32_t buffer;
        uint32_t offset;
    };
    uint64_t bits;
} view_place;

typedef struct {
    uint32_t length;
    uint32_t prefix;
    view_place place; /* or the rest of a short value */
} view;

static view *next_view(const view_column *column) {
    return (view *)column->views.data + column->count;
}

static bool reserve_views(view_column *column, size_t count, splitscan_error *error) {
    return buffer_reserve(&column->views, (column->count + count) * sizeof(view), error);
}

/* Where lengths lie on both sides of 12, a branch would be wrong half the time. So this reads 12 bytes
 * whatever the length, and masks them. */
static inline view make_view(const char *value, uint32_t length, view_place place) {
    static const char masks[2 * LONGEST_INLINE] = "\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff";
    int64_t padding = LONGEST_INLINE - (int64_t)length;
    uint64_t is_long = (uint64_t)(padding >> 63);
    const char *mask = masks + ((uint64_t)padding & ~is_long);
    uint32_t prefix, prefix_mask;
    uint64_t rest, rest_mask;
    memcpy(&prefix, value, sizeof prefix);
    memcpy(&prefix_mask, mask, sizeof prefix);
    memcpy(&rest, value + sizeof prefix, sizeof rest);
    memcpy(&rest_mask, mask + sizeof prefix, sizeof rest);
    return (view){
        length, prefix & prefix_mask, {.bits = (place.bits & is_long) | (rest & rest_mask & ~is_long)}};
}

/* The same, where nothing after the value may be read. */
static view make_last_view(const char *value, uint32_t length, view_place place) {
    char padded[LONGEST_INLINE] = {0};
    memcpy(padded, value, MIN(length, LONGEST_INLINE));
    return make_view(padded, length, place);
}

/* `first` is the place of the first value. */
static void write_views(view *restrict views, splitscan_batch records, view_place first) {
    const uint64_t one_byte = (view_place){.offset = 1}.bits;
    uint64_t origin = first.bits - records.starts[0] * one_byte;
    uint32_t end = records.ends[records.count - 1] - records.trim;
    size_t count = records.count;
    while (count && end - records.starts[count - 1] < LONGEST_INLINE) {
        uint32_t start = records.starts[--count];
        views[count] =
            make_last_view(records.data + start, records.ends[count] - records.trim - start, first);
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t start = records.starts[i];
        view_place place = {.bits = origin + start * one_byte};
        views[i] = make_view(records.data + start, records.ends[i] - records.trim - start, place);
    }
}

static bool copy_bytes(view_column *column, const void *bytes, size_t length, splitscan_error *error) {
    if (!buffer_reserve(&column->copies, column->copied + length, error))
        return false;
    if (length)
        memcpy(column->copies.data + column->copied, bytes, length);
    column->copied += length;
    return true;
}

static view_place keep_bytes(view_column *column, splitscan_record extent, text_block *block) {
    if (column->span_count == 0 || column->spans[column->span_count - 1].block != block)
        column->spans[column->span_count++] = (kept_span){block_keep(block), extent.data, 0};
    kept_span *span = &column->spans[column->span_count - 1];
    size_t offset = (size_t)(extent.data - span->start);
    span->length = offset + extent.length;
    return (view_place){.buffer = (uint32_t)column->span_count, .offset = (uint32_t)offset};
}

bool column_add(view_column *column, const splitscan_batch *records, text_block *block,
                splitscan_error *error) {
    splitscan_record extent = records_extent(records);
    view_place first = {.offset = (uint32_t)column->copied};
    if (!reserve_views(column, records->count, error) ||
        (!block && !copy_bytes(column, extent.data, extent.length, error)))
        return false;
    write_views(next_view(column), *records, block ? keep_bytes(column, extent, block) : first);
    column->count += records->count;
    return true;
}

bool column_repeat(view_column *column, const char *value, size_t count, splitscan_error *error) {
    size_t length = strlen(value);
    view repeated = make_last_view(value, (uint32_t)length, (view_place){.offset = (uint32_t)column->copied});
    if (!reserve_views(column, count, error) || !copy_bytes(column, value, length, error))
        return false;
    view *views = next_view(column);
    for (size_t i = 0; i < count; i++)
        views[i] = repeated;
    column->count += count;
    return true;
}

bool column_append(view_column *column, view_column *other, splitscan_error *error) {
    if (other->count == 0)
        return true;
    uint64_t copied_shift = (view_place){.offset = (uint32_t)column->copied}.bits;
    uint64_t kept_shift = (view_place){.buffer = (uint32_t)column->span_count}.bits;
    if (!reserve_views(column, other->count, error) ||
        !copy_bytes(column, other->copies.data, other->copied, error))
        return false;
    view *restrict to = next_view(column);
    const view *from = (const view *)other->views.data;
    for (size_t i = 0, count = other->count; i < count; i++) {
        view moved = from[i];
        uint64_t shift = moved.place.buffer ? kept_shift : copied_shift;
        moved.place.bits += shift & -(uint64_t)(moved.length > LONGEST_INLINE);
        to[i] = moved;
    }
    column->count += other->count;
    memcpy(column->spans + column->span_count, other->spans, other->span_count * sizeof(kept_span));
    column->span_count += other->span_count;
    other->span_count = 0;
    return true;
}

size_t column_size(const view_column *column) {
    size_t size = column->count * sizeof(view) + column->copied;
    for (size_t i = 0; i < column->span_count; i++)
        size += column->spans[i].length;
    return size;
}

void column_clear(view_column *column, const job_thread *thread) {
    while (column->span_count)
        block_let_go(column->spans[--column->span_count].block, thread);
    column->count = column->copied = 0;
}

void column_free(view_column *column) {
    column_clear(column, NULL);
    free(column->views.data);
    free(column->copies.data);
}
