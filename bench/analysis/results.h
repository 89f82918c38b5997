/* Writes and reads result files: Google Benchmark's JSON, with our own facts under context.splitscan.
 * docs/method.md describes the format. */
#pragma once

#include "subjects/subject.h"

#include <jansson.h>

typedef struct {
    const char *name;
    uint64_t bytes;
    answer expected;
    bool has_cr_lf;
    bool hostile;
    bool hashes_values;
    const char *options; /* that say what its records are, as typed in a shell; NULL if unknown */
    const char *pages;   /* "small", "large" or "mixed", while it was warm; NULL if unknown */
} result_dataset;

/* A subject's line in the results. */
typedef struct {
    char *name;
    const result_dataset *dataset;
    char *subject;
    subject_role role;
    bool cold;
    subject_interface interface;
    unsigned threads;

    double *rates;     /* bytes per second, one for each repetition; none for a row without a figure */
    double *cpu_costs; /* CPU seconds per GB, likewise */
    size_t count;
    double median;
    uint64_t peak_bytes;    /* resident, in the worst sample; 0 if unknown */
    const char *stands_for; /* what `auto` chose, or a tool with its version; NULL if neither */
    const char *problem;    /* why it has no figure */
    bool wrong;             /* it failed, rather than being unavailable */
} result_row;

typedef struct {
    char *label;        /* from --label, or else the name of the file */
    const char *commit; /* NULL if unknown */
    const char *date;   /* ISO 8601; NULL if unknown */
    json_t *document;
    const json_t *machine;
    result_dataset *datasets;
    size_t dataset_count;
    result_row *rows;
    size_t row_count;
} run_results;

static inline subject_id id_of_row(const result_row *row) {
    return (subject_id){row->dataset->name, row->subject, row->cold, row->interface, row->threads};
}

/* Takes over the document. Returns NULL, or what is wrong with it. Free the results either way. */
const char *results_read(json_t *document, run_results *results);
/* Ends the program, naming the file and the cause, if it is not a sound result file. */
run_results results_load(const char *path);
void results_free(run_results *results);

const result_dataset *results_dataset(const run_results *results, const char *name);
const result_row *results_row(const run_results *results, subject_id id);
/* Never NULL. */
const char *machine_fact(const run_results *results, const char *key);

/* Makes a result document of Google Benchmark's own. Takes over both arguments. */
json_t *results_document(json_t *timings, json_t *machine);
/* Either may be NULL. */
void results_set_origin(json_t *document, const char *label, const char *commit);

/* What the samples do not tell of a row. The fields are those of result_row. */
typedef struct {
    char *problem;
    bool wrong;
    char *stands_for;
    uint64_t peak_bytes;
    const char *pages; /* of its dataset; only that of the dataset's first row counts */
} row_notes;

/* Lists the subject's row and its dataset. With a problem, the row loses its samples. */
void results_add_row(json_t *document, const subject *timed, row_notes notes);
/* Ends the program now if a run could not be saved there, or would replace a file of another kind. */
void results_check_path(const char *path);
/* "-" is standard output. */
void results_save(const run_results *results, const char *path);
