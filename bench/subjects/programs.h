/* The splitscan program against the usual tools, each timed as a whole process with its output in a pipe. */
#pragma once

#include "subjects/subject.h"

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
} contest_side;

typedef struct {
    const char *name;
    const char *dataset;
    uint64_t size;
    const char *compressor; /* if any */
    const char *suffix;
    bool small_files;
    unsigned threads; /* for splitscan; 0 leaves the default */
    double target;
    contest_side ours;
    contest_side theirs;
} contest;

/* Ends with a row without a name. */
extern const contest contests[];

const contest *contest_find(const char *name);
/* `size` is 0 for the contest's own. */
workload *contest_workload(const contest *match, const char *folder, uint64_t size);
void add_contestants(contender_list *list, const contest *match, const workload *work, bool cold);
