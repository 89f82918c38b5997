/* Finding the fastest of many backends within a time budget: a heat on a small sample, then a final on a
 * larger one, in rounds that drop whoever is clearly behind. */
#pragma once

#include "analysis/statistics.h"
#include "subjects/subject.h"

#define RACE_CONFIDENCE 0.95

typedef struct {
    contender runner;
    bool racing;
    char *problem; /* why it could not run, or was wrong */
    bool wrong;
    double heat_cost; /* 0 if the heat did not reach it */
    double *costs;    /* seconds for a pass, in each round of the final that it ran */
    size_t rounds;
} entrant;

typedef struct {
    workload *work;
    entrant *entrants; /* simplest first; the very first is the default */
    size_t count;
    bool by_cpu_time;
    double budget; /* seconds */
    double start;
} race;

void race_run(race *event);

/* The cost of `a` over that of `b`, from the rounds that both ran. */
interval cost_ratio(const entrant *a, const entrant *b);
/* Among those still racing. */
entrant *race_fastest(const race *event);
bool is_tied(const entrant *other, const entrant *fastest);
/* The simplest that is tied with the fastest, and has passed a thorough check. NULL if none has. */
const entrant *race_winner(race *event);
