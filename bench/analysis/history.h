/* Joins the runs of one machine into a line over time for each row. */
#pragma once

#include "analysis/changes.h"
#include "analysis/results.h"

/* Fewer runs are shown side by side. */
#define FEWEST_RUNS_IN_HISTORY 3

typedef struct {
    const run_results *run;
    const result_row *row;
} history_point;

/* One row, in the runs that have one machine and the same records. */
typedef struct {
    history_point latest;  /* which may have no figure */
    history_point *points; /* those with a figure, oldest first */
    interval *speeds;      /* of each point */
    size_t count;
    change_list changes;
} row_history;

typedef struct {
    const run_results **runs; /* oldest first; a run that was given twice stands once */
    size_t run_count;
    row_history *rows; /* in order of first appearance */
    size_t row_count;
} history;

history history_of(const run_results *runs, size_t count);
void history_free(history *all);

/* The kernel, the compiler and the libraries may differ: a history shows what an upgrade did. */
bool is_same_machine(const run_results *a, const run_results *b);
bool is_same_dataset(const result_dataset *a, const result_dataset *b);

static inline bool is_long_enough(const row_history *row) {
    return row->count >= FEWEST_RUNS_IN_HISTORY;
}

/* Whether each of the run's rows has a history that a later run continues. */
bool is_superseded(const history *all, const run_results *run);

/* The median of a row that has a figure, in bytes a second, with a 95% interval. */
interval speed_of_row(const result_row *row);
