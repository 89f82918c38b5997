/* The datasets that time the splitscan program: what it is asked to do, and the tools that do the same. */
#pragma once

#include "workload/compression.h"
#include "workload/workload.h"

typedef enum {
    OUTPUT_RECORD_COUNT,
    OUTPUT_TEXT,
    OUTPUT_WORD_COUNTS,
    OUTPUT_NOTHING /* the tool verifies the file's checksums, and its status tells */
} output_kind;

typedef struct {
    const char *name;
    const char *arguments[4]; /* from the program's name on; the threads and the paths follow */
    output_kind output;
    const char *threads_option; /* the number is appended; NULL if it has one thread */
} program_call;

typedef struct {
    const char *name;
    const char *dataset;
    uint64_t size;
    const program_call *ours;
    const program_call *tools[3]; /* ends with NULL */
    const compression *form;      /* NULL for plain text */
    unsigned copies;              /* of the file, in a directory; 0 for the file itself */
    bool small_files;
    bool is_piped;
} program_set;

/* Ends with a row without a name. */
extern const program_set program_sets[];
/* What every count of words is checked against. */
extern const program_call mawk_wordcount;

const program_set *program_set_find(const char *name);
/* `size` is 0 for the set's own. */
workload *program_set_workload(const program_set *set, const char *folder, uint64_t size);
