#include "workload/workload.h"
#include "common/memory.h"
#include "common/messages.h"
#include "common/progress.h"

#include "reference.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#define MAX_SAMPLE_PARTS 8

int open_or_die(const char *path, int flags) {
    int descriptor = open(path, flags | O_CLOEXEC);
    if (descriptor < 0)
        die(STATUS_FAILURE, "%s: cannot open: %s", path, strerror(errno));
    return descriptor;
}

const char *map_file(const char *path, size_t size) {
    int descriptor = open_or_die(path, O_RDONLY);
    const char *text = mmap(NULL, size, PROT_READ, MAP_SHARED, descriptor, 0);
    if (text == MAP_FAILED)
        die(STATUS_FAILURE, "%s: cannot map: %s", path, strerror(errno));
    close(descriptor);
    return text;
}

void unmap_file(const char *text, size_t size) {
    munmap((void *)text, size);
}

void answer_add_thoroughly(answer *sums, splitscan_record record) {
    answer_add(sums, record.offset, record.length);
    sums->digest += XXH3_64bits_withSeed(record.data, record.length, record.offset);
}

static bool is_compressed(const workload *work, const char *path) {
    const char *codec = work->options.codec;
    return codec ? strcmp(codec, "none") != 0 : splitscan_codec_for(path, NULL) != NULL;
}

/* A file of length 0 may be a pipe, or live under /proc. */
static void refuse_stream(const char *path) {
    char byte;
    struct stat status;
    bool is_regular = strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode);
    int descriptor = is_regular ? open_or_die(path, O_RDONLY) : -1;
    if (!is_regular || read(descriptor, &byte, 1) != 0)
        die(STATUS_USAGE, "%s: a benchmark reads its input many times, so it needs a regular file", path);
    close(descriptor);
}

static void add_part(workload *work, workload_part part) {
    *APPEND(work->parts, work->part_count) = part;
    size_t first_extent = work->extent_count;
    for (size_t split = part.first_split; split < part.first_split + part.split_count; split++) {
        for (size_t i = 0, count = splitscan_plan_range_count(work->plan, split); i < count; i++) {
            splitscan_range range = splitscan_plan_range(work->plan, split, i);
            if (range.length == 0)
                refuse_stream(range.path);
            else if (range.start > 0 && work->extent_count > first_extent)
                work->extents[work->extent_count - 1].length += range.length;
            else
                *APPEND(work->extents, work->extent_count) = (file_extent){
                    range.path, range.start, range.length, is_compressed(work, range.path), part.key_limit};
        }
    }
}

workload *workload_new(char *name, const splitscan_options *options, splitscan_plan *plan) {
    workload *work = checked(calloc(1, sizeof *work));
    *work = (workload){.name = name, .options = *options, .plan = plan};
    add_part(work, (workload_part){.split_count = splitscan_plan_split_count(plan)});
    if (work->extent_count == 0)
        die(STATUS_FAILURE, "%s: the input is empty, so there is nothing to measure", name);
    return work;
}

workload *workload_of_dataset(char *name, const dataset *data, char *path) {
    splitscan_options options = splitscan_default_options();
    options.delimiter = data->delimiter;
    options.delimiter_length = data->delimiter ? strlen(data->delimiter) : 0;
    options.recursive = true;
    splitscan_error error;
    splitscan_plan *plan = splitscan_plan_paths((const char *[]){path}, 1, &options, &error);
    die_on_error(&error);
    workload *work = workload_new(name, &options, plan);
    work->data = data;
    work->own_path = path;
    return work;
}

void workload_free(workload *work) {
    splitscan_plan_free(work->plan);
    free(work->extents);
    free(work->parts);
    free(work->own_path);
    free(work->name);
    free(work);
}

static uint64_t split_size(const splitscan_plan *plan, size_t split) {
    uint64_t size = 0;
    for (size_t i = 0, count = splitscan_plan_range_count(plan, split); i < count; i++)
        size += splitscan_plan_range(plan, split, i).length;
    return size;
}

void workload_sample(workload *work, uint64_t size) {
    size_t splits = splitscan_plan_split_count(work->plan);
    uint64_t total = 0;
    for (size_t split = 0; split < splits; split++)
        total += split_size(work->plan, split);
    work->part_count = work->extent_count = 0;
    work->is_sample = total > size;
    if (!work->is_sample) {
        add_part(work, (workload_part){.split_count = splits});
        return;
    }
    /* Each part is a job of its own, so it should be long enough for threads to pay. */
    size_t parts = MIN(MAX(size / (32 * MIB), 1), MAX_SAMPLE_PARTS);
    uint64_t share = size / parts;
    uint64_t passed = 0;
    for (size_t i = 0, split = 0; i < parts && split < splits; i++) {
        while (split + 1 < splits && passed + split_size(work->plan, split) <= total / parts * i)
            passed += split_size(work->plan, split++);
        workload_part part = {.first_split = split};
        uint64_t taken = 0;
        do
            taken += split_size(work->plan, split++);
        while (split < splits && taken + split_size(work->plan, split) <= share);
        passed += taken;
        part.split_count = split - part.first_split;
        if (taken > 2 * share && part.split_count == 1 &&
            splitscan_plan_range_count(work->plan, part.first_split) == 1)
            part.key_limit = share;
        add_part(work, part);
    }
}

uint64_t workload_stored_bytes(const workload *work) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < work->extent_count; i++)
        bytes += extent_bytes(&work->extents[i]);
    return bytes;
}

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
