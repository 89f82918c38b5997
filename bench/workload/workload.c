/* Turns a plan's splits into the bytes to read of each file. */
#include "workload/workload.h"

#include "common/memory.h"
#include "common/messages.h"
#include "system/files.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

void workload_add_part(workload *work, workload_part part) {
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
    workload_add_part(work, (workload_part){.split_count = splitscan_plan_split_count(plan)});
    if (work->extent_count == 0)
        die(STATUS_FAILURE, "%s: the input is empty, so there is nothing to measure", name);
    return work;
}

workload *workload_of_dataset(char *name, const dataset *data, char *path, splitscan_options options) {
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
