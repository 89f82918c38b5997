/* Finds the fastest of many candidates within a time budget, in four stages. A round times each candidate of
 * a stage once, so that a change in the machine's speed affects all alike.
 *
 *   1. The trial, a short run on a small sample, drops the slow candidates.
 *   2. The comparison times the rest on a larger sample, until it is clear which is best.
 *   3. The confirmation times that one against the default afresh, since the best of many was partly lucky.
 *   4. The choice is timed at each thread count, and on each codec alone. */
#pragma once

#include "analysis/statistics.h"
#include "measure/candidates.h"
#include "workload/sample.h"

typedef struct {
    char *name; /* of the input */
    bool by_cpu_time;
    bool hashes_values;
    bool cold;
    double start;  /* by the wall clock */
    double budget; /* seconds from then */
} tuner_settings;

typedef struct {
    const char *codec;
    double bytes_per_second; /* of text */
} codec_speed;

typedef struct {
    tuner_settings settings;
    candidate_list candidates;
    input_sample sample;

    /* At most one of these is set. Each ends the work early. */
    bool lost_input; /* too much of it has changed, or cannot be read */
    char *not_cold;  /* why the files could not be dropped from the page cache */

    candidate *choice;     /* NULL if none read the sample rightly */
    candidate *challenger; /* the one that was timed against the default, or NULL */
    interval lead;         /* the default's cost over the challenger's */
    codec_speed *codec_speeds;
    size_t codec_count;
} tuner;

tuner tune(input_files *input, tuner_settings settings);
void tuner_free(tuner *tuning);

/* Whether the last stage timed it: it is the choice, or that with another thread count. */
static inline bool is_like_choice(const tuner *tuning, const candidate *one) {
    return !one->problem && strcmp(one->backend, tuning->choice->backend) == 0;
}
