/* A stored run: Google Benchmark's JSON, with our own facts under context.splitscan. docs/results.md
 * describes the format. */
#pragma once

#include "workload/workload.h"

#include <jansson.h>

#define RESULTS_FORMAT_VERSION 1

typedef struct {
    const char *name;
    uint64_t bytes;
    answer expected;
    bool has_cr_lf;
    bool hostile;
    double target; /* 0 for none */
} result_dataset;

typedef enum {
    ROLE_BACKEND,
    ROLE_PEER,
    ROLE_CEILING
} row_role;

/* Named DATASET/BACKEND/CACHE/INTERFACE/jTHREADS. */
typedef struct {
    char *name;
    const result_dataset *dataset;
    char *subject;
    row_role role;
    bool cold;
    char interface[16];
    unsigned threads;

    double *rates;     /* bytes per second, one for each repetition; none for a row without a figure */
    double *cpu_costs; /* CPU seconds per GB, likewise */
    size_t count;
    double median;
    const char *problem; /* why it has no figure */
    bool wrong;          /* it failed, rather than being unavailable */
} result_row;

typedef struct {
    char *label;
    json_t *document;
    const json_t *machine;
    result_dataset *datasets;
    size_t dataset_count;
    result_row *rows;
    size_t row_count;
} run_results;

/* Takes over the document. Returns NULL, or what is wrong with it. Free the results either way. */
const char *results_read(json_t *document, run_results *results);
/* Ends the program, naming the file and the cause, if it is not a sound result file. */
run_results results_load(const char *path);
void results_free(run_results *results);

const result_dataset *results_dataset(const run_results *results, const char *name);
const result_row *results_row(const run_results *results, const char *name);
/* Never NULL. */
const char *machine_fact(const run_results *results, const char *key);

/* For writing a run. */
json_t *describe_dataset(const workload *work, double target);
