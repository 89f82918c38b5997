/* Plans that hold some of another plan's splits. */
#include "plan.h"
#include "support/array.h"

static bool copy_file(splitscan_plan *target, const planned_file *file, const planned_range *first,
                      const planned_range *last, splitscan_error *error) {
    if (!plan_add_file(target, strdup(file->path), &file->facts, error))
        return false;
    planned_file *copy = &target->files[target->file_count - 1];
    copy->number = file->number;
    copy->cuts = file->cuts;
    copy->is_compressed = file->is_compressed;
    copy->fingerprint = file->fingerprint;
    copy->saved = file->saved;
    copy->directory = target->directory;
    const splitscan_block *block = block_at(file, (uint64_t)first->start);
    return !block ||
           copy_blocks(copy, block, (size_t)(block_at(file, (uint64_t)last->start) - block) + 1, error);
}

/* Copies the ranges [first, end), with files of their own. */
static bool copy_ranges(splitscan_plan *target, const planned_file *files, const planned_range *first,
                        const planned_range *end, splitscan_error *error) {
    for (const planned_range *range = first; range < end; range++) {
        if (range == first || range->file != range[-1].file) {
            const planned_range *last = range;
            while (last + 1 < end && last[1].file == range->file)
                last++;
            if (!copy_file(target, &files[range->file], range, last, error))
                return false;
        }
        if (!plan_add_range(target, target->file_count - 1, range->start, range->length, error))
            return false;
        target->ranges[target->range_count - 1].split = range->split;
    }
    return true;
}

/* The spans are in order of their first split. */
static bool copy_spans(splitscan_plan *target, const splitscan_plan *plan, const splitscan_span *spans,
                       size_t count, splitscan_error *error) {
    for (size_t i = 0; i < count;) {
        size_t first = spans[i].first;
        size_t end = first;
        for (; i < count && spans[i].first <= end; i++)
            end = MAX(end, spans[i].first + spans[i].count);
        size_t first_range = plan_first_range(plan, first);
        size_t end_range = plan_first_range(plan, end);
        if (first_range < end_range &&
            !copy_ranges(target, plan->files, plan->ranges + first_range, plan->ranges + end_range, error))
            return false;
    }
    return true;
}

static splitscan_plan *copy_plan(const splitscan_plan *plan, const splitscan_span *spans, size_t count,
                                 splitscan_error *error) {
    splitscan_plan *copy = allocate(1, sizeof *copy, error);
    if (!copy)
        return NULL;
    copy->split_count = plan->split_count;
    copy->listed_files = plan->listed_files;
    copy->directory = plan->directory ? plan_keep_text(copy, strdup(plan->directory), error) : NULL;
    return plan_finish(copy, !error->status && copy_spans(copy, plan, spans, count, error));
}

static int by_first_split(const void *a, const void *b) {
    size_t first = ((const splitscan_span *)a)->first;
    size_t second = ((const splitscan_span *)b)->first;
    return (first > second) - (first < second);
}

splitscan_plan *splitscan_plan_select(const splitscan_plan *plan, const splitscan_span *spans, size_t count,
                                      splitscan_error *error) {
    error_clear(error);
    for (size_t i = 0; i < count; i++)
        if (!plan_check_splits(plan, spans[i].first, spans[i].count, error))
            return NULL;
    splitscan_span *sorted = allocate(count, sizeof *sorted, error);
    if (!sorted)
        return NULL;
    for (size_t i = 0; i < count; i++)
        sorted[i] = spans[i];
    qsort(sorted, count, sizeof *sorted, by_first_split);
    splitscan_plan *selection = copy_plan(plan, sorted, count, error);
    free(sorted);
    return selection;
}

/* Empty files count as a byte, so that they are shared out too. */
static __uint128_t weigh(const planned_range *range) {
    return (uint64_t)MAX(range->length, 1);
}

/* The plan's bytes are cut into equal shares, and a split goes to the one that holds its middle byte. Stored
 * plans depend on this rule: machines with different versions must agree on it. */
static splitscan_span find_shard(const splitscan_plan *plan, size_t index, size_t count) {
    __uint128_t total = 0;
    for (size_t i = 0; i < plan->range_count; i++)
        total += weigh(&plan->ranges[i]);
    splitscan_span span = {0};
    __uint128_t end = 0;
    for (size_t i = 0; i < plan->range_count;) {
        size_t split = plan->ranges[i].split;
        __uint128_t start = end;
        for (; i < plan->range_count && plan->ranges[i].split == split; i++)
            end += weigh(&plan->ranges[i]);
        if ((start + end) / 2 * count / total != index)
            continue;
        span.first = span.count ? span.first : split;
        span.count = split + 1 - span.first;
    }
    return span;
}

splitscan_plan *splitscan_plan_shard(const splitscan_plan *plan, size_t index, size_t count,
                                     splitscan_error *error) {
    error_clear(error);
    if (index >= count || count > SPLITSCAN_MAX_CUTS) {
        error_set(error, SPLITSCAN_ERROR_ARGUMENT,
                  "there is no shard %zu of %zu: shards are counted from 0, and there are 1 to %d", index,
                  count, SPLITSCAN_MAX_CUTS);
        return NULL;
    }
    splitscan_span span = find_shard(plan, index, count);
    return copy_plan(plan, &span, 1, error);
}
