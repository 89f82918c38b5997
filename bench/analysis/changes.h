/* Finds where a row's speed changed for good. Runs differ from each other by more than the samples of one run
 * do, so the rule goes by the noise between runs. */
#pragma once

#include "analysis/statistics.h"

/* On each side of a change. One or two slow runs are more likely a busy machine. */
#define FEWEST_RUNS_BESIDE_CHANGE 3
#define FEWEST_RUNS_FOR_CHANGE ((size_t)2 * FEWEST_RUNS_BESIDE_CHANGE)

typedef struct {
    size_t at;     /* the first run with the new speed */
    double before; /* the median speed of the runs on each side */
    double after;
    interval ratio; /* after over before */
} speed_change;

typedef struct {
    speed_change *items; /* in order of time; to free */
    size_t count;
} change_list;

/* `speeds` has one for each run, with its 95% interval. The confidence allows for `rows` rows being searched.
 */
change_list find_changes(const interval *speeds, size_t count, size_t rows);
