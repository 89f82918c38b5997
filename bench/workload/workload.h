/* What is read in one timed pass, and the answer that the pass must give. */
#pragma once

#include "common/memory.h"
#include "datasets.h"
#include "workload/answer.h"

#include <splitscan.h>

/* Consecutive splits of the plan. */
typedef struct {
    size_t first_split;
    size_t split_count;
    uint64_t key_limit; /* where to stop in a lone split that is too large to read whole; 0 for none */
} workload_part;

/* The stored bytes of one file that a workload reads. */
typedef struct {
    const char *path;
    uint64_t start;
    uint64_t length;
    uint64_t file_length; /* as planned: nothing reads past it, though the file may have grown */
    uint64_t key_limit;
    const char *decoding; /* NULL for plain text; see workload_find_decodings() */
} file_extent;

/* With a key limit, at most about this many are read. */
static inline uint64_t extent_bytes(const file_extent *extent) {
    return extent->key_limit ? MIN(extent->length, extent->key_limit) : extent->length;
}

typedef struct {
    char *name;
    const dataset *data; /* NULL for the user's own files */
    char *own_path;
    splitscan_options options;
    splitscan_plan *plan;
    splitscan_plan *whole_files; /* a split for each extent of the unsampled workload */
    text_list decodings;         /* each that was found, once */
    workload_part *parts;
    size_t part_count;
    file_extent *extents;
    size_t extent_count;
    bool is_sample;
    bool hashes_values; /* timed passes make the digest too */

    /* Known once it is solved */
    bool is_solved; /* here, and not by an earlier run */
    answer expected;
    uint64_t bytes; /* of text */
    bool has_cr_lf;
} workload;

/* Takes over the name and the plan. The workload is the whole plan at first. Pipes are refused. */
workload *workload_new(char *name, const splitscan_options *options, splitscan_plan *plan);
/* Takes over the name and the path, of a file or a tree that holds the dataset. The options say how to split
 * it. */
workload *workload_of_dataset(char *name, const dataset *data, char *path, splitscan_options options);
void workload_free(workload *work);

/* Adds the splits to what a pass reads. */
void workload_add_part(workload *work, workload_part part);

/* Ends the program if `output` is one of the planned files. It may be NULL. */
void workload_spare(const workload *work, const char *output);
