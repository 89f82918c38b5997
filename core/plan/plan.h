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

typedef enum {
    HASH_OF_NOTHING,
    HASH_OF_SAMPLES,
    HASH_OF_ALL
} hash_extent;

/* What a saved plan says of a file, besides its length. A number that is not known is 0. */
typedef struct {
    hash_extent extent;
    uint64_t hash;
    int64_t modified;
    file_identity parent; /* its directory, without the device */
} saved_facts;

typedef struct {
    char *path;
    size_t number; /* its place among the listed files */
    file_facts facts;
    cut_rule cuts;
    bool is_compressed; /* by its name */
    /* Left by the first reader that opens it, for those that open it later. 0 until then. */
    _Atomic uint64_t fingerprint;
    int64_t block_size;      /* 0: the options' */
    splitscan_block *blocks; /* one allocation, with the host names */
    size_t block_count;

    /* For FILE_SAVED */
    saved_facts saved;
    const char *directory;      /* the plan's */
    _Atomic int64_t checked_at; /* its time of change when it was last found to be that file */
} planned_file;

typedef struct {
    size_t file;
    size_t split;
    int64_t start;
    int64_t length;
} planned_range;

/* A plan may hold only some of its splits. A file then has an entry for each run of them, so ranges with the
 * same `file` always follow each other without a gap. */
struct splitscan_plan {
    uint64_t serial; /* tells this plan from an earlier one at the same address */
    planned_file *files;
    size_t file_count;
    planned_range *ranges; /* in order of split */
    size_t range_count;
    size_t split_count; /* these two include what it does not hold */
    size_t listed_files;
    size_t held_splits;
    size_t held_files;
    const char *directory; /* where its relative paths were saved, or NULL */
    char **texts;          /* that, and the strings of its saved options */
    size_t text_count;
    char **empty_inputs;
    size_t empty_input_count;
};

/* Takes over `path`, also on failure. */
bool plan_add_file(splitscan_plan *plan, char *path, const file_facts *facts, splitscan_error *error);
bool plan_add_range(splitscan_plan *plan, size_t file, int64_t start, int64_t length, splitscan_error *error);
/* Takes over `text` likewise, and returns it. NULL on failure. */
const char *plan_keep_text(splitscan_plan *plan, char *text, splitscan_error *error);

/* NULL if no block holds the offset. */
const splitscan_block *block_at(const planned_file *file, uint64_t offset);
bool copy_blocks(planned_file *target, const splitscan_block *blocks, size_t count, splitscan_error *error);

/* The index of the first range of this split or a later one, or else the number of ranges. */
size_t plan_first_range(const splitscan_plan *plan, size_t split);
bool plan_check_splits(const splitscan_plan *plan, size_t first, size_t count, splitscan_error *error);

/* Sets each file's cut rule by its name, unless it is CUT_NOWHERE. */
bool plan_decide_cuts(splitscan_plan *plan, const splitscan_options *options, splitscan_error *error);
/* Cuts the plan's files into splits. */
bool plan_cut(splitscan_plan *plan, const splitscan_options *options, splitscan_error *error);
/* Makes it ready for readers, or frees it and returns NULL if `is_filled` is false. */
splitscan_plan *plan_finish(splitscan_plan *plan, bool is_filled);
