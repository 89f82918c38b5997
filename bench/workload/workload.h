/* What is read in one timed pass, and the answer that the pass must give. */
#pragma once

#include "common/memory.h"
#include "common/messages.h"
#include "datasets.h"
#include <splitscan.h>

/* Sums over the records, so the order in which threads deliver them does not matter. */
typedef struct {
    uint64_t records;
    uint64_t offset_sum;
    uint64_t length_sum;
    uint64_t digest; /* of every key with its value; only a thorough pass makes it */
} answer;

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
    bool compressed;
    uint64_t key_limit;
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
    workload_part *parts;
    size_t part_count;
    file_extent *extents;
    size_t extent_count;
    bool is_sample;

    /* Known once it is solved */
    answer expected;
    uint64_t bytes; /* of text */
    bool has_cr_lf;
} workload;

/* Takes over the name and the plan. The workload is the whole plan at first. Pipes are refused. */
workload *workload_new(char *name, const splitscan_options *options, splitscan_plan *plan);
/* Takes over the name and the path, of a file or a tree that holds the dataset. */
workload *workload_of_dataset(char *name, const dataset *data, char *path);
void workload_free(workload *work);

/* Narrows it to parts spread evenly over the plan, of about `size` stored bytes together. */
void workload_sample(workload *work, uint64_t size);
uint64_t workload_stored_bytes(const workload *work);

/* Finds the answer with the reference reader. */
void workload_solve(workload *work);

static inline void answer_add(answer *sums, uint64_t offset, uint64_t length) {
    sums->records++;
    sums->offset_sum += offset;
    sums->length_sum += length;
}

void answer_add_thoroughly(answer *sums, splitscan_record record);

static inline bool answer_matches(const answer *found, const answer *expected, bool thorough) {
    return found->records == expected->records && found->offset_sum == expected->offset_sum &&
           found->length_sum == expected->length_sum && (!thorough || found->digest == expected->digest);
}

/* A read-only mapping of the first `size` bytes of a file. Failures end the program. */
const char *map_file(const char *path, size_t size);
void unmap_file(const char *text, size_t size);
int open_or_die(const char *path, int flags);
