/* Finds the fastest of many backends within a time budget. A trial, which is a short run on a small sample,
 * drops the slow candidates. The rest are timed on a larger sample, in rounds that drop the clearly slower.
 */
#pragma once

#include "analysis/statistics.h"
#include "subjects/subject.h"

typedef struct {
    subject subject;
    bool remains;
    char *problem; /* why it could not run, or was wrong */
    bool wrong;
    double trial_cost; /* 0 if the trial did not reach it */
    double *costs;     /* seconds for a pass, in each round that it ran */
    size_t rounds;
} candidate;

typedef struct {
    workload *work;
    candidate *candidates; /* simplest first; the very first is the default */
    size_t count;
    bool by_cpu_time;
    double budget; /* seconds */
    double start;
} tuner;

void tuner_run(tuner *tuning);

/* The cost of `a` over that of `b`, from the rounds that both ran. */
interval cost_ratio(const candidate *a, const candidate *b);
/* Among those that remain. */
candidate *tuner_fastest(const tuner *tuning);
bool is_tied(const candidate *other, const candidate *fastest);
/* The simplest that is tied with the fastest, and has passed a thorough check. NULL if none has. */
const candidate *tuner_choice(tuner *tuning);
