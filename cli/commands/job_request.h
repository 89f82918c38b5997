/* What the commands that read share: their options, and running their job. */
#pragma once

#include "common/inputs.h"

typedef struct {
    input_request inputs;
    const char *plan_path;
    splitscan_span *spans; /* from --split */
    size_t span_count;
    size_t shard;
    size_t shard_count; /* 0 without --shard */
    bool keeps_going;
} job_request;

#define FOR_EACH_SPLIT(split, plan)                                                                          \
    for (size_t split = 0;                                                                                   \
         ((split) = splitscan_plan_next_split(plan, split)) < splitscan_plan_split_count(plan); (split)++)

/* An argp child whose input is a job_request. It needs at least one input, or a plan. */
extern const struct argp job_parser;

/* These end the program on failure, unless it keeps going. The plan holds the splits that were asked for. */
splitscan_plan *plan_job(job_request *request);
/* Runs the job, showing progress if `quiet` is not set. */
splitscan_progress run_job(job_request *request, const splitscan_plan *plan, splitscan_job job, bool quiet);
/* For a failure that the command itself finds. */
void fail_file(const job_request *request, const char *message);
/* The exit status: a failure if the command went on past one. */
int job_status(void);

/* For a command that prints much. A larger pipe means fewer switches between the two processes. */
void enlarge_output_pipe(void);
