/* The options that say what to read and how, as argp children whose input is an input_request. */
#pragma once

#include "common/program.h"

typedef struct {
    splitscan_options options;
    text_list paths;
    const char *path_list; /* from -D inputdir */
    text_list includes;
    text_list excludes;
    bool one_split;
    size_t split;
    char delimiter[SPLITSCAN_MAX_DELIMITER];
} input_request;

/* Paths, and the options for listing, planning and records. */
extern const struct argp input_parser;
/* All of that, and --backend, --threads and --split. It needs at least one input. */
extern const struct argp job_parser;

bool has_inputs(const input_request *request);

/* These end the program on failure. */
splitscan_plan *plan_inputs(const input_request *request);
/* Runs the job on the splits that were asked for, showing progress if `quiet` is not set. */
splitscan_progress run_job(const input_request *request, const splitscan_plan *plan, splitscan_job job,
                           bool quiet);
