/* The backends, buffer sizes, queue depths and thread counts that pick may choose from. */
#pragma once

#include "common/memory.h"
#include "system/for_each.h"

#include <stdbool.h>

/* Seconds for a GB of text, in each round of the latest stage that timed the candidate. */
typedef struct {
    double *wall;
    double *cpu;
    size_t count;
} round_costs;

typedef struct {
    char *name;    /* for SPLITSCAN_BACKEND */
    char *backend; /* the same without its thread count */
    unsigned threads;

    bool is_active; /* the present stage times it */
    char *problem;  /* why it could not run, or was wrong */
    bool is_wrong;
    double trial_cost; /* 0 if the trial did not reach it */
    round_costs costs;
} candidate;

typedef struct {
    candidate *items; /* simplest first; the very first is the default */
    size_t count;
    unsigned most_threads;
    text_list unavailable; /* why sources and scanners cannot run here */
} candidate_list;

/* With 0 threads, up to as many as the default has. */
candidate_list list_candidates(unsigned most_threads);
void candidate_free(candidate *one);
void candidates_free(candidate_list *list);

#define FOR_EACH_CANDIDATE(one, list) FOR_EACH (one, (list)->items, (list)->count)
