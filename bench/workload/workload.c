/* Turns a plan's splits into the bytes to read of each file. */
#include "workload/workload.h"

#include "common/messages.h"
#include "system/files.h"
#include "system/output_file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A file planned with length 0 may be a pipe, or live under /proc. It may also be a new log, and have grown.
 */
static void refuse_stream(const char *path) {
    struct stat status;
    bool is_file = strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode);
    if (is_file) {
        char byte;
        int descriptor = open_or_die(path, O_RDONLY);
        bool is_empty = read(descriptor, &byte, 1) == 0;
        is_file = is_empty || (fstat(descriptor, &status) == 0 && status.st_size > 0);
        close(descriptor);
    }
    if (!is_file)
        die(STATUS_USAGE, NEEDS_REGULAR_FILE, path);
}

static splitscan_plan *plan_whole_files(const workload *work) {
    splitscan_file *files = checked(calloc(work->extent_count, sizeof *files));
    for (size_t i = 0; i < work->extent_count; i++) {
        const file_extent *extent = &work->extents[i];
        files[i] =
            (splitscan_file){.path = extent->path, .length = extent->length, .block_size = extent->length};
    }
    splitscan_error error;
    splitscan_plan *plan = splitscan_plan_files(files, work->extent_count, NULL, &error);
    die_on_error(&error);
    free(files);
    return plan;
}

static void list_extents(workload *work) {
    for (size_t split = 0; split < splitscan_plan_split_count(work->plan); split++) {
        for (size_t i = 0, count = splitscan_plan_range_count(work->plan, split); i < count; i++) {
            splitscan_range range = splitscan_plan_range(work->plan, split, i);
            if (range.length == 0)
                refuse_stream(range.path);
            else if (range.start > 0 && work->extent_count)
                work->extents[work->extent_count - 1].length += range.length;
            else
                *APPEND(work->extents, work->extent_count) =
                    (file_extent){range.path, .length = range.length};
        }
    }
}

workload *workload_new(char *name, const splitscan_options *options, splitscan_plan *plan) {
    workload *work = checked(calloc(1, sizeof *work));
    *work = (workload){.name = name, .options = *options, .plan = plan};
    list_extents(work);
    if (work->extent_count == 0)
        die(STATUS_FAILURE, "%s: the input is empty, so there is nothing to measure", name);
    work->whole_files = plan_whole_files(work);
    return work;
}

workload *workload_of_dataset(char *name, const dataset *data, char *path, splitscan_options options) {
    options.delimiter = data->delimiter;
    options.delimiter_length = data->delimiter ? strlen(data->delimiter) : 0;
    options.csv = data->csv;
    options.record_start = data->record_start;
    options.record_length = data->record_length;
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
    splitscan_plan_free(work->whole_files);
    free_texts(&work->decodings);
    free(work->extents);
    free(work->own_path);
    free(work->name);
    free(work);
}

const char *kept_once(text_list *known, const char *text) {
    for (size_t i = 0; i < known->count; i++)
        if (strcmp(known->items[i], text) == 0)
            return known->items[i];
    char *copy = checked(strdup(text));
    *APPEND(known->items, known->count) = copy;
    return copy;
}

void workload_spare(const workload *work, const char *output) {
    for (size_t split = 0; output && split < splitscan_plan_split_count(work->plan); split++)
        for (size_t i = 0; i < splitscan_plan_range_count(work->plan, split); i++)
            output_spare_input(output, splitscan_plan_range(work->plan, split, i).path);
}
