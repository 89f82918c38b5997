/* Reads each file of a workload with the reference. */
#include "workload/solve.h"

#include "common/messages.h"
#include "common/progress.h"
#include "reference.h"
#include "system/files.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

/* Reads through a callback, since that takes the planned length for the end of the file. */
typedef struct {
    splitscan_reader *reader;
    int descriptor;
} plainest_reader;

static int64_t read_at(void *context, void *buffer, size_t size, uint64_t offset) {
    ssize_t got = preadv(*(const int *)context, &(struct iovec){buffer, size}, 1, (off_t)offset);
    return got < 0 ? -errno : got;
}

static plainest_reader open_plainest(const workload *work) {
    splitscan_options options = work->options;
    options.backend = "read+scalar";
    splitscan_error error;
    splitscan_reader *reader = splitscan_reader_new(&options, &error);
    die_on_error(&error);
    return (plainest_reader){reader, -1};
}

static void close_file(const plainest_reader *plainest) {
    if (plainest->descriptor >= 0)
        close(plainest->descriptor);
}

static void start_plainest(plainest_reader *plainest, const file_extent *extent) {
    close_file(plainest);
    plainest->descriptor = open_or_die(extent->path, O_RDONLY);
    splitscan_callback input = {read_at, &plainest->descriptor, extent->path, extent->file_length};
    splitscan_error error;
    splitscan_start_callback(plainest->reader, &input, extent->start, extent->length, &error);
    die_on_error(&error);
}

static void close_plainest(const plainest_reader *plainest) {
    splitscan_close(plainest->reader);
    close_file(plainest);
}

static const char *kept_decoding(text_list *known, const char *decoding) {
    for (size_t i = 0; i < known->count; i++)
        if (strcmp(known->items[i], decoding) == 0)
            return known->items[i];
    char *copy = checked(strdup(decoding));
    *APPEND(known->items, known->count) = copy;
    return copy;
}

void workload_find_decodings(workload *work) {
    plainest_reader plainest = open_plainest(work);
    for (file_extent *extent = work->extents; extent < work->extents + work->extent_count; extent++) {
        start_plainest(&plainest, extent);
        const char *decoding = splitscan_reader_decoding(plainest.reader);
        extent->decoding = decoding ? kept_decoding(&work->decodings, decoding) : NULL;
    }
    close_plainest(&plainest);
}

const file_extent *first_decoded_extent(const workload *work) {
    for (size_t i = 0; i < work->extent_count; i++)
        if (work->extents[i].decoding)
            return &work->extents[i];
    return NULL;
}

/* The reference decodes nothing, so for such a file the plainest backend stands in. */
static void solve_decoded(workload *work, const file_extent *extent, plainest_reader *plainest) {
    start_plainest(plainest, extent);
    splitscan_error error;
    splitscan_iterator records = splitscan_iterate(plainest->reader, &error);
    uint64_t end = 0;
    for (splitscan_record record; splitscan_next(&records, &record);) {
        if (extent->key_limit && record.offset >= extent->key_limit)
            break;
        answer_add_thoroughly(&work->expected, record);
        end = record.offset + record.length + MAX(work->options.delimiter_length, 1);
    }
    die_on_error(&error);
    work->bytes += end;
}

/* The reference can only begin at a record, so a sample from the middle of a file is told where its first one
 * is. With none, that is the end of the file. */
static size_t first_key(const file_extent *extent, plainest_reader *plainest) {
    if (extent->start == 0)
        return 0;
    start_plainest(plainest, extent);
    splitscan_error error;
    const splitscan_batch *batch = splitscan_read(plainest->reader, &error);
    die_on_error(&error);
    return batch ? splitscan_batch_record(batch, 0).offset : extent->file_length;
}

static void solve_plain(workload *work, const file_extent *extent, plainest_reader *plainest) {
    reference_reader reference = {.delimiter = work->options.delimiter,
                                  .delimiter_length = work->options.delimiter_length,
                                  .max_line_length = work->options.max_line_length};
    reference.position = first_key(extent, plainest);
    reference.size = extent->file_length;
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

static void solve_extents(workload *work) {
    show_progress("reading %s with the reference", work->name);
    work->expected = (answer){0};
    work->bytes = 0;
    plainest_reader plainest = open_plainest(work);
    for (size_t i = 0; i < work->extent_count; i++)
        (work->extents[i].decoding ? solve_decoded : solve_plain)(work, &work->extents[i], &plainest);
    close_plainest(&plainest);
}

void workload_solve(workload *work) {
    workload_find_decodings(work);
    solve_extents(work);
    work->is_solved = true;
}

void die_if_rewritten(const workload *work) {
    if (work->data || !work->is_solved)
        return;
    workload again = *work;
    solve_extents(&again);
    if (!answer_matches(&again.expected, &work->expected, true))
        die(STATUS_FAILURE, "%s: the input was rewritten or rotated while it was measured: use a copy",
            work->name);
}
