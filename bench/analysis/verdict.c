/* Turns pairs of rates into each row's verdict. */
#include "analysis/verdict.h"

#include "common/memory.h"
#include "common/status.h"

#include <stdlib.h>
#include <string.h>

judged_row *comparison_row(comparison *all, const char *name) {
    for (size_t i = 0; i < all->count; i++)
        if (strcmp(all->rows[i].name, name) == 0)
            return &all->rows[i];
    judged_row *row = APPEND(all->rows, all->count);
    *row = (judged_row){.name = checked(strdup(name)), .verdict = VERDICT_UNDECIDED};
    return row;
}

void add_pair(judged_row *row, double old_rate, double new_rate) {
    size_t count = row->count;
    *APPEND(row->old_rates, count) = old_rate;
    *APPEND(row->new_rates, row->count) = new_rate;
}

bool judge_absence(comparison *all, const char *name, const result_row *old_row, const result_row *new_row) {
    bool in_old = old_row && old_row->count;
    bool in_new = new_row && new_row->count;
    if (new_row && new_row->wrong)
        comparison_row(all, name)->verdict = VERDICT_WRONG;
    else if (in_old != in_new)
        comparison_row(all, name)->verdict = in_old ? VERDICT_VANISHED : VERDICT_ADDED;
    return !in_old || !in_new || new_row->wrong;
}

bool has_figures(const judged_row *row) {
    return row->count && row->verdict != VERDICT_WRONG && row->verdict != VERDICT_VANISHED &&
           row->verdict != VERDICT_ADDED;
}

void judge_pairs(const comparison *all, judged_row *row, size_t looks) {
    if (!has_figures(row))
        return;
    /* Bonferroni's correction. */
    double confidence = 1 - FALSE_ALARM_RATE / (double)(all->count * looks);
    interval slowdown = paired_ratio(row->old_rates, row->new_rates, row->count, confidence);
    row->slowdown = slowdown;
    double limit = 1 + all->threshold;
    if (slowdown.low > 1)
        row->verdict = slowdown.estimate > limit ? VERDICT_REGRESSION : VERDICT_SLIGHTLY_SLOWER;
    else if (slowdown.high >= limit)
        row->verdict = VERDICT_UNDECIDED;
    else
        row->verdict = slowdown.high < 1 ? VERDICT_FASTER : VERDICT_SAME;
}

bool is_open(const comparison *all, const judged_row *row) {
    return row->verdict == VERDICT_UNDECIDED ||
           (row->verdict == VERDICT_SLIGHTLY_SLOWER && row->slowdown.high >= 1 + all->threshold);
}

comparison_summary summarise_comparison(const comparison *all) {
    comparison_summary summary = {0};
    for (const judged_row *row = all->rows; row < all->rows + all->count; row++) {
        summary.failed += row->verdict >= VERDICT_REGRESSION;
        summary.undecided += row->verdict == VERDICT_UNDECIDED;
        summary.compared += has_figures(row);
    }
    summary.status = summary.failed                           ? STATUS_FAILURE
                     : summary.undecided || !summary.compared ? STATUS_NO_VERDICT
                                                              : STATUS_OK;
    return summary;
}

void comparison_free(comparison *all) {
    for (judged_row *row = all->rows; row < all->rows + all->count; row++) {
        free(row->name);
        free(row->old_rates);
        free(row->new_rates);
    }
    free(all->rows);
}
