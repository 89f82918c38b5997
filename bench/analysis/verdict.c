/* Turns pairs of rates into each row's verdict. */
#include "analysis/verdict.h"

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

void set_verdict(judged_row *row, verdict_kind verdict, const char *reason) {
    free(row->reason);
    row->verdict = verdict;
    row->reason = reason ? checked(strdup(reason)) : NULL;
}

bool judge_absence(comparison *all, const char *name, const result_row *old_row, const result_row *new_row) {
    bool in_old = old_row && old_row->count;
    bool in_new = new_row && new_row->count;
    bool is_wrong = new_row && new_row->wrong;
    if (in_old && in_new && !is_wrong)
        return false;
    verdict_kind verdict = is_wrong ? VERDICT_WRONG
                           : in_old ? VERDICT_VANISHED
                           : in_new ? VERDICT_ADDED
                                    : VERDICT_UNAVAILABLE;
    const result_row *absent = verdict == VERDICT_ADDED ? old_row : new_row;
    set_verdict(comparison_row(all, name), verdict, absent ? absent->problem : NULL);
    return true;
}

bool has_figures(const judged_row *row) {
    return row->count && (row->verdict <= VERDICT_SLIGHTLY_SLOWER || row->verdict == VERDICT_UNDECIDED ||
                          row->verdict == VERDICT_REGRESSION);
}

/* An interval that leaves this chance on each side. */
static interval slowdown_with(const judged_row *row, double chance) {
    return paired_ratio(row->old_rates, row->new_rates, row->count, 1 - 2 * chance);
}

void judge_pairs(const comparison *all, judged_row *row, size_t looks) {
    if (!has_figures(row))
        return;
    /* The divisions are Bonferroni's correction. */
    interval wide = slowdown_with(row, FALSE_ALARM_RATE / (double)(all->count * looks));
    interval narrow = slowdown_with(row, MISS_RATE / (double)looks);
    row->slowdown = (interval){wide.estimate, wide.low, narrow.high};
    double limit = 1 + all->threshold;
    if (narrow.high < limit)
        row->verdict = wide.low > 1 ? VERDICT_SLIGHTLY_SLOWER : wide.high < 1 ? VERDICT_FASTER : VERDICT_SAME;
    else
        row->verdict = wide.low > 1 && wide.estimate > limit ? VERDICT_REGRESSION : VERDICT_UNDECIDED;
}

bool is_open(const comparison *all, const judged_row *row) {
    return row->verdict == VERDICT_UNDECIDED ||
           (row->verdict == VERDICT_REGRESSION && row->slowdown.low <= 1 + all->threshold);
}

bool has_surely_failed(const comparison *all) {
    for (size_t i = 0; i < all->count; i++)
        if (all->rows[i].verdict >= VERDICT_REGRESSION && !is_open(all, &all->rows[i]))
            return true;
    return false;
}

comparison_summary summarise_comparison(const comparison *all) {
    comparison_summary summary = {0};
    for (size_t i = 0; i < all->count; i++) {
        const judged_row *row = &all->rows[i];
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
    for (size_t i = 0; i < all->count; i++) {
        judged_row *row = &all->rows[i];
        free(row->name);
        free(row->reason);
        free(row->old_rates);
        free(row->new_rates);
    }
    free(all->rows);
}
