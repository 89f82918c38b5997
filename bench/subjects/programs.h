/* The splitscan program against the usual tools, each timed as a whole process with its output in a pipe. */
#pragma once

#include "subjects/subject.h"
#include "workload/compression.h"

typedef enum {
    OUTPUT_RECORD_COUNT,
    OUTPUT_TEXT,
    OUTPUT_WORD_COUNTS,
    OUTPUT_NOTHING
} output_kind;

typedef struct {
    const char *name;
    const char *arguments[6]; /* the input's path follows them */
    output_kind output;
} program_call;

typedef struct {
    const char *name;
    const char *dataset;
    uint64_t size;
    const compression *form; /* NULL for plain text */
    bool small_files;
    unsigned threads; /* for splitscan; 0 leaves the default */
    program_call ours;
    program_call theirs;
} program_pair;

/* Ends with a row without a name. */
extern const program_pair program_pairs[];

const program_pair *program_pair_find(const char *name);
/* `size` is 0 for the program_pair's own. */
workload *program_pair_workload(const program_pair *pair, const char *folder, uint64_t size);
void add_programs(subject_list *list, const program_pair *pair, const workload *work, bool cold);
