/* What the commands that read share: their options, and running their job. */
#pragma once

#include "common/inputs.h"

typedef struct {
    input_request inputs;
    bool one_split;
    size_t split;
    bool keeps_going;
} job_request;

/* An argp child whose input is a job_request. It needs at least one input. */
extern const struct argp job_parser;

/* These end the program on failure, unless it keeps going. */
splitscan_plan *plan_job(job_request *request);
/* Runs the job on the splits that were asked for, showing progress if `quiet` is not set. */
splitscan_progress run_job(job_request *request, const splitscan_plan *plan, splitscan_job job, bool quiet);
/* The exit status: a failure if the command went on past one. */
int job_status(void);
