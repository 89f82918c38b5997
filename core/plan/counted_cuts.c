/* Finding the cuts with the public reader, which counts records of any format. */
#include "counted_cuts.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    const splitscan_plan *whole; /* a split for each file */
    const splitscan_options *options;
    splitscan_reader *reader;
    splitscan_plan cut; /* only its ranges are used */
} record_counter;

/* A split owns the record after a terminator if it holds the deciding byte, which lies this far before it. */
static int64_t deciding_distance(const splitscan_options *options) {
    return options->record_length ? 0 : options->delimiter ? (int64_t)options->delimiter_length : 1;
}

static bool add_cut(record_counter *counter, size_t file, int64_t *start, int64_t end,
                    splitscan_error *error) {
    /* After an empty first record. The split at 0 owns that record, and holds the next one's deciding byte.
     */
    if (end == 0)
        return true;
    if (counter->cut.range_count >= SPLITSCAN_MAX_CUTS + file)
        return FAIL(error, LIMIT,
                    "%s: %" PRIu64 " lines per split pass the limit of %d cuts in a plan: raise the number",
                    counter->whole->files[file].path, counter->options->lines_per_split, SPLITSCAN_MAX_CUTS);
    int64_t from = *start;
    *start = end;
    return plan_add_range(&counter->cut, file, from, end - from, error);
}

static bool cut_text(record_counter *counter, size_t file, splitscan_error *error) {
    const splitscan_options *options = counter->options;
    uint64_t step = MIN(options->lines_per_split, (uint64_t)UNBOUNDED);
    uint64_t next = step; /* the next split's first record, counted from the batch's */
    int64_t start = 0;
    for (const splitscan_batch *batch; (batch = splitscan_read(counter->reader, error)); next -= batch->count)
        for (; next < batch->count; next += step) {
            int64_t key = (int64_t)splitscan_batch_record(batch, next).offset;
            if (!add_cut(counter, file, &start, key - deciding_distance(options), error))
                return false;
        }
    /* As in Hadoop, the last split ends before the last byte, which decides no record. */
    int64_t end = counter->whole->files[file].facts.length - MIN(deciding_distance(options), 1);
    return !error->status && plan_add_range(&counter->cut, file, start, end - start, error);
}

static bool cut_file(record_counter *counter, size_t index, splitscan_error *error) {
    const planned_file *file = &counter->whole->files[index];
    if (file->facts.kind == FILE_UNSIZED && is_truly_empty(file->path))
        return true;
    if (file->cuts == CUT_ANYWHERE && file->facts.kind == FILE_REGULAR) {
        if (splitscan_start_split(counter->reader, counter->whole, index, error) != SPLITSCAN_OK)
            return false;
        if (!splitscan_reader_decoding(counter->reader))
            return cut_text(counter, index, error);
    }
    return plan_add_range(&counter->cut, index, 0, file->facts.length, error);
}

static bool cut_files(record_counter *counter, splitscan_error *error) {
    const splitscan_options *options = counter->options;
    for (size_t i = 0; i < counter->whole->file_count; i++) {
        size_t before = counter->cut.range_count;
        if (cut_file(counter, i, error))
            continue;
        if (error->status == SPLITSCAN_ERROR_MEMORY || error->status == SPLITSCAN_CANCELLED ||
            !options->on_failure || !options->on_failure(options->context, error))
            return false;
        error_clear(error);
        counter->cut.range_count = before;
    }
    return true;
}

static void drop_files_without_ranges(splitscan_plan *plan) {
    size_t kept = 0;
    for (size_t file = 0, range = 0; file < plan->file_count; file++) {
        size_t first = range;
        for (; range < plan->range_count && plan->ranges[range].file == file; range++)
            plan->ranges[range].file = kept;
        if (range > first)
            plan->files[kept++] = plan->files[file];
        else
            free(plan->files[file].path);
    }
    plan->file_count = kept;
}

bool cut_by_counting(splitscan_plan *plan, const splitscan_options *options, splitscan_error *error) {
    record_counter counter = {plan, options, .reader = splitscan_reader_new(options, error)};
    bool is_cut = counter.reader && cut_files(&counter, error);
    splitscan_close(counter.reader);
    free(plan->ranges);
    plan->ranges = counter.cut.ranges;
    plan->range_count = counter.cut.range_count;
    drop_files_without_ranges(plan);
    return is_cut;
}
