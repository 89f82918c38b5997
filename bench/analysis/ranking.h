/* The rows of runs in groups, with the fastest of each kind. */
#pragma once

#include "analysis/results.h"

/* The rows of one dataset in one state of the cache. Those in a JVM are a group of their own. */
typedef struct {
    const run_results *run;
    const result_dataset *dataset;
    bool cold;
    bool in_jvm;
    const result_row **rows;
    size_t count;
    /* Each may be NULL */
    const result_row *fastest;     /* among the backends */
    const result_row *default_row; /* `auto` on the fewest threads, through the first interface */
    const result_row *best_peer;   /* on one thread */
    const result_row *ceiling;
} row_group;

typedef struct {
    row_group *groups;
    size_t count;
} ranking;

/* Adds the run's groups. */
void ranking_add(ranking *all, const run_results *run);
void ranking_free(ranking *all);

/* The fastest peer on no more threads than the row has, or NULL. */
const result_row *peer_of(const row_group *group, const result_row *row);

/* NULL if unknown, as on a cold cache. */
static inline const char *pages_of(const row_group *group) {
    return group->cold ? NULL : group->dataset->pages;
}

double mean_record_size(const result_dataset *data);
