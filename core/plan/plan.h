/* The inside of a plan, for the readers and jobs that follow it. */
#pragma once

#include "file_facts.h"

#include <stdatomic.h>

/* Where a file may be cut, as far as its name and the options tell. Its content can rule out more. */
typedef enum {
    CUT_ANYWHERE,
    CUT_AT_BLOCKS, /* into splits, but a job keeps it in one task, which makes its keys true offsets */
    CUT_DECODED,   /* it is one split, but a job may share out its text in pieces */
    CUT_NOWHERE
} cut_rule;

typedef struct {
    char *path;
    file_facts facts;
    cut_rule cuts;
    bool is_compressed; /* by its name */
    /* Left by the first reader that opens it, for those that open it later. 0 until then. */
    _Atomic uint64_t fingerprint;
    int64_t block_size;      /* 0: the options' */
    splitscan_block *blocks; /* one allocation, with the host names */
    size_t block_count;
} planned_file;

typedef struct {
    size_t file;
    size_t split;
    int64_t start;
    int64_t length;
} planned_range;

struct splitscan_plan {
    uint64_t serial; /* tells this plan from an earlier one at the same address */
    planned_file *files;
    size_t file_count;
    planned_range *ranges; /* in order of split */
    size_t range_count;
    size_t split_count;
    char **empty_inputs;
    size_t empty_input_count;
};

/* Takes over `path`, also on failure. */
bool plan_add_file(splitscan_plan *plan, char *path, const file_facts *facts, splitscan_error *error);

/* The index of a split's first range; for the split after the last, the number of ranges. */
size_t plan_first_range(const splitscan_plan *plan, size_t split);
bool plan_check_splits(const splitscan_plan *plan, size_t first, size_t count, splitscan_error *error);

/* Cuts the plan's files, or frees the plan and returns NULL if that fails or `filled` is false. */
splitscan_plan *plan_finish(splitscan_plan *plan, bool filled, const splitscan_options *options,
                            splitscan_error *error);
