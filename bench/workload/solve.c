/* Reads each file of a workload with the reference. */
#include "workload/solve.h"

#include "common/messages.h"
#include "common/progress.h"
#include "reference.h"
#include "system/files.h"

#include <sys/stat.h>

static splitscan_reader *start_plainest_reader(const workload *work, const file_extent *extent) {
    splitscan_options options = work->options;
    options.backend = "read+scalar";
    splitscan_error error;
    splitscan_reader *reader = splitscan_reader_new(&options, &error);
    if (reader)
        splitscan_start_file(reader, extent->path, extent->start, extent->length, &error);
    die_on_error(&error);
    return reader;
}

/* The reference has no codecs, so for a compressed file the plainest backend stands in. */
static void solve_compressed(workload *work, const file_extent *extent) {
    splitscan_reader *reader = start_plainest_reader(work, extent);
    splitscan_error error;
    splitscan_iterator records = splitscan_iterate(reader, &error);
    uint64_t end = 0;
    for (splitscan_record record; splitscan_next(&records, &record);) {
        if (extent->key_limit && record.offset >= extent->key_limit)
            break;
        answer_add_thoroughly(&work->expected, record);
        end = record.offset + record.length + MAX(work->options.delimiter_length, 1);
    }
    die_on_error(&error);
    work->bytes += end;
    splitscan_close(reader);
}

/* The reference can only begin at a record, so a sample from the middle of a file is told where its first one
 * is. The start also brings out the library's refusals, such as that of UTF-16. */
static bool find_first_key(const workload *work, const file_extent *extent, size_t *key) {
    splitscan_reader *reader = start_plainest_reader(work, extent);
    splitscan_error error = {0};
    const splitscan_batch *batch = extent->start ? splitscan_read(reader, &error) : NULL;
    die_on_error(&error);
    *key = batch ? splitscan_batch_record(batch, 0).offset : 0;
    splitscan_close(reader);
    return batch || extent->start == 0;
}

static void solve_plain(workload *work, const file_extent *extent) {
    reference_reader reference = {.delimiter = work->options.delimiter,
                                  .delimiter_length = work->options.delimiter_length,
                                  .max_line_length = work->options.max_line_length};
    struct stat status;
    if (!find_first_key(work, extent, &reference.position) || stat(extent->path, &status) != 0)
        return;
    reference.size = work->is_sample ? (size_t)status.st_size : extent->length;
    reference.text = map_file(extent->path, reference.size);
    for (reference_record record; reference_next(&reference, &record);) {
        if (!reference_owns(&record, extent->start, extent->length) ||
            (extent->key_limit && record.key >= extent->key_limit))
            break;
        work->has_cr_lf |= !reference.delimiter && record.terminator_length == 2;
        if (!record.skipped)
            answer_add_thoroughly(&work->expected,
                                  (splitscan_record){record.value, record.length, record.key});
    }
    unmap_file(reference.text, reference.size);
    work->bytes += extent_bytes(extent);
}

void workload_solve(workload *work) {
    show_progress("reading %s with the reference", work->name);
    work->expected = (answer){0};
    work->bytes = 0;
    for (size_t i = 0; i < work->extent_count; i++)
        (work->extents[i].compressed ? solve_compressed : solve_plain)(work, &work->extents[i]);
}
