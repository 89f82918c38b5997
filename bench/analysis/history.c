/* Puts runs in order of time, and their rows into histories. */
#include "analysis/history.h"

#include "common/memory.h"
#include "system/for_each.h"

#include <time.h>

interval speed_of_row(const result_row *row) {
    interval typical = typical_value(row->rates, row->count, 0.95);
    return (interval){row->median, MIN(typical.low, row->median), MAX(typical.high, row->median)};
}

bool is_same_machine(const run_results *a, const run_results *b) {
    return strcmp(machine_fact(a, "cpu"), machine_fact(b, "cpu")) == 0 &&
           strcmp(machine_fact(a, "file_system"), machine_fact(b, "file_system")) == 0 &&
           json_integer_value(json_object_get(a->machine, "cpus")) ==
               json_integer_value(json_object_get(b->machine, "cpus"));
}

bool is_same_dataset(const result_dataset *a, const result_dataset *b) {
    return a->bytes == b->bytes && answer_matches(&a->expected, &b->expected, true) &&
           a->hashes_values == b->hashes_values && strcmp(a->name, b->name) == 0;
}

/* A run without a sound date counts as the oldest. */
static time_t time_of(const run_results *run) {
    struct tm parts = {0};
    if (!run->date || !strptime(run->date, "%Y-%m-%dT%H:%M:%S%z", &parts))
        return 0;
    long offset = parts.tm_gmtoff;
    return timegm(&parts) - offset;
}

/* Runs of the same second stay in the order in which they were given. */
static int oldest_first(const void *left, const void *right) {
    const run_results *a = *(const run_results *const *)left;
    const run_results *b = *(const run_results *const *)right;
    if (time_of(a) != time_of(b))
        return time_of(a) < time_of(b) ? -1 : 1;
    return (a > b) - (a < b);
}

static bool is_repeated(const run_results *runs, size_t index) {
    for (size_t i = 0; i < index; i++)
        if (json_equal(runs[i].document, runs[index].document))
            return true;
    return false;
}

static row_history *find_history(const history *all, history_point point) {
    FOR_EACH (known, all->rows, all->row_count)
        if (is_same_dataset(known->latest.row->dataset, point.row->dataset) &&
            is_same_id(id_of_row(known->latest.row), id_of_row(point.row)) &&
            is_same_machine(known->latest.run, point.run))
            return known;
    return NULL;
}

static void add_point(history *all, history_point point) {
    row_history *row = find_history(all, point);
    if (!row)
        row = APPEND(all->rows, all->row_count);
    row->latest = point;
    if (!point.row->count)
        return;
    size_t count = row->count;
    *APPEND(row->speeds, count) = speed_of_row(point.row);
    *APPEND(row->points, row->count) = point;
}

history history_of(const run_results *runs, size_t count) {
    history all = {.runs = checked(calloc(count, sizeof(const run_results *)))};
    for (size_t i = 0; i < count; i++)
        if (!is_repeated(runs, i))
            all.runs[all.run_count++] = &runs[i];
    qsort(all.runs, all.run_count, sizeof(const run_results *), oldest_first);
    for (size_t i = 0; i < all.run_count; i++)
        for (size_t k = 0; k < all.runs[i]->row_count; k++)
            add_point(&all, (history_point){all.runs[i], &all.runs[i]->rows[k]});
    size_t searched = 0;
    for (size_t i = 0; i < all.row_count; i++)
        searched += is_long_enough(&all.rows[i]);
    FOR_EACH (row, all.rows, all.row_count)
        row->changes = find_changes(row->speeds, row->count, searched);
    return all;
}

bool is_superseded(const history *all, const run_results *run) {
    FOR_EACH (row, run->rows, run->row_count) {
        const row_history *past = find_history(all, (history_point){run, row});
        if (past->latest.run == run || (row->count && !is_long_enough(past)))
            return false;
    }
    return true;
}

void history_free(history *all) {
    FOR_EACH (row, all->rows, all->row_count) {
        free(row->points);
        free(row->speeds);
        free(row->changes.items);
    }
    free(all->rows);
    free(all->runs);
}
