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

splitscan_reader *plainest_reader_new(const splitscan_options *options) {
    splitscan_options plainest = *options;
    plainest.backend = PLAINEST_BACKEND;
    splitscan_error error;
    splitscan_reader *reader = splitscan_reader_new(&plainest, &error);
    die_on_error(&error);
    return reader;
}

static plainest_reader open_plainest(const workload *work) {
    return (plainest_reader){plainest_reader_new(&work->options), -1};
}

static void close_file(const plainest_reader *plainest) {
    if (plainest->descriptor >= 0)
        close(plainest->descriptor);
}

static void start_plainest(plainest_reader *plainest, const file_extent *extent) {
    close_file(plainest);
    plainest->descriptor = open_or_die(extent->path, O_RDONLY);
    splitscan_callback input = {read_at, &plainest->descriptor, extent->path, extent->length};
    splitscan_error error;
    splitscan_start_callback(plainest->reader, &input, 0, extent->length, &error);
    die_on_error(&error);
}

static void close_plainest(const plainest_reader *plainest) {
    splitscan_close(plainest->reader);
    close_file(plainest);
}

static void add_reference_record(answer *sums, const reference_record *record) {
    if (!record->skipped)
        answer_add_thoroughly(sums, (splitscan_record){record->value, record->length, record->key});
}

static void add_leading_records(workload *work, const file_extent *extent) {
    splitscan_options options = work->options;
    options.skip = 0;
    options.header = false;
    options.max_line_length = 0;
    reference_reader reference =
        reference_open(map_file(extent->path, extent->length), extent->length, &options);
    for (reference_record record;
         reference.count < leading_records(&work->options) && reference_next(&reference, &record);)
        add_reference_record(&work->leading, &record);
    reference_close(&reference);
    unmap_file(reference.text, reference.size);
}

void workload_examine(workload *work) {
    plainest_reader plainest = open_plainest(work);
    for (file_extent *extent = work->extents; extent < work->extents + work->extent_count; extent++) {
        start_plainest(&plainest, extent);
        const char *decoding = splitscan_reader_decoding(plainest.reader);
        extent->decoding = decoding ? kept_once(&work->decodings, decoding) : NULL;
        if (!decoding && leading_records(&work->options))
            add_leading_records(work, extent);
    }
    close_plainest(&plainest);
}

const file_extent *first_decoded_extent(const workload *work) {
    for (size_t i = 0; i < work->extent_count; i++)
        if (work->extents[i].decoding)
            return &work->extents[i];
    return NULL;
}

uint64_t add_plainest_records(splitscan_reader *reader, const splitscan_options *options, answer *sums,
                              splitscan_error *error) {
    splitscan_iterator records = splitscan_iterate(reader, error);
    size_t terminator = options->record_length ? 0 : MAX(options->delimiter_length, 1);
    uint64_t end = 0;
    for (splitscan_record record; splitscan_next(&records, &record);) {
        answer_add_thoroughly(sums, record);
        end = record.offset + record.length + terminator;
    }
    return end;
}

/* The reference decodes nothing, so for such a file the plainest backend stands in. */
static void solve_with_plainest(workload *work, const file_extent *extent, plainest_reader *plainest) {
    start_plainest(plainest, extent);
    splitscan_error error;
    work->bytes += add_plainest_records(plainest->reader, &work->options, &work->expected, &error);
    die_on_error(&error);
}

static void solve_plain(workload *work, const file_extent *extent, plainest_reader *plainest) {
    reference_reader reference =
        reference_open(map_file(extent->path, extent->length), extent->length, &work->options);
    for (reference_record record; reference_next(&reference, &record);) {
        work->has_cr_lf |= !reference.delimiter && record.terminator_length == 2;
        add_reference_record(&work->expected, &record);
    }
    reference_close(&reference);
    unmap_file(reference.text, reference.size);
    work->bytes += extent->length;
    if (!reference.failure)
        return;
    solve_with_plainest(work, extent, plainest); /* its message has the way out */
    die(STATUS_FAILURE, "%s: " PLAINEST_BACKEND " reads it, but the reference finds that %s, at offset %zu",
        extent->path, reference.failure, reference.failure_offset);
}

static void solve_extents(workload *work) {
    show_progress("reading %s with the reference", work->name);
    work->expected = (answer){0};
    work->bytes = 0;
    plainest_reader plainest = open_plainest(work);
    for (const file_extent *extent = work->extents; extent < work->extents + work->extent_count; extent++) {
        if (extent->decoding)
            solve_with_plainest(work, extent, &plainest);
        else
            solve_plain(work, extent, &plainest);
    }
    close_plainest(&plainest);
}

void workload_solve(workload *work) {
    workload_examine(work);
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
