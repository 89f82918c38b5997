/* What is read in one timed pass, and the answer that the pass must give. */
#pragma once

#include "common/memory.h"
#include "datasets.h"
#include "workload/answer.h"

#include <splitscan.h>

/* The stored bytes of one file that a workload reads. */
typedef struct {
    const char *path;
    uint64_t start;       /* 0, except in pieces that only the page cache is asked about */
    uint64_t length;      /* as planned: nothing reads past it, though the file may have grown */
    const char *decoding; /* NULL for plain text; see workload_examine() */
} file_extent;

#define NEEDS_REGULAR_FILE "%s: a benchmark reads its input many times, so it needs a regular file"

typedef struct {
    char *name;
    const dataset *data; /* NULL for the user's own files */
    char *own_path;
    splitscan_options options;
    splitscan_plan *plan;
    splitscan_plan *whole_files; /* a split for each extent; NULL for a sample */
    text_list decodings;         /* each that was found, once */
    file_extent *extents;
    size_t extent_count;
    bool is_sample;     /* its plan may end in the middle of a compressed file */
    bool hashes_values; /* timed passes make the digest too */

    /* Known once it is solved */
    bool is_solved; /* here, and not by an earlier run */
    answer expected;
    uint64_t bytes; /* of text */
    bool has_cr_lf;
    answer leading; /* of what `skip` and `header` leave out of plain files */
} workload;

/* Whether terminators alone decide what a record is. */
static inline bool has_line_format(const splitscan_options *options) {
    return !options->csv && !options->record_start && !options->record_length;
}

/* Whether it is generated, and must be read with an option that a user's command may lack. */
static inline bool is_dataset_with_options(const workload *work) {
    return work->data && (work->options.delimiter || !has_line_format(&work->options));
}

/* Records of a fixed length are found without touching a mapping, so only a hash makes a pass read them. */
static inline bool must_hash(const splitscan_options *options) {
    return options->record_length;
}

static inline uint64_t leading_records(const splitscan_options *options) {
    return options->skip + options->header;
}

/* Takes over the name and the plan. Pipes are refused. */
workload *workload_new(char *name, const splitscan_options *options, splitscan_plan *plan);
/* Takes over the name and the path, of a file or a tree that holds the dataset. The options say how to split
 * it. */
workload *workload_of_dataset(char *name, const dataset *data, char *path, splitscan_options options);
void workload_free(workload *work);

/* The list's own copy of the text, which is added if it is new. */
const char *kept_once(text_list *known, const char *text);

/* Ends the program if `output` is one of the planned files. It may be NULL. */
void workload_spare(const workload *work, const char *output);
