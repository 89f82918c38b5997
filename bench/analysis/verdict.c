#include "analysis/verdict.h"
#include "common/memory.h"
#include "common/messages.h"
#include "common/text.h"

#include <stdlib.h>
#include <string.h>

double parse_threshold(const char *text) {
    char *rest;
    double percent = strtod(text, &rest);
    if (rest == text || rest[*rest == '%'] || !(percent > 0 && percent <= 1000))
        die(STATUS_USAGE, "--threshold: '%s' must be a percentage above 0, such as 5", text);
    return percent / 100;
}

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

static bool has_figures(const judged_row *row) {
    return row->count && row->verdict != VERDICT_WRONG && row->verdict != VERDICT_VANISHED &&
           row->verdict != VERDICT_ADDED;
}

void judge_pairs(const comparison *all, judged_row *row, size_t looks) {
    if (!has_figures(row))
        return;
    /* Bonferroni's correction. */
    double confidence = 1 - FALSE_ALARM_RATE / (double)(all->count * looks);
    interval slowdown = row->slowdown = paired_ratio(row->old_rates, row->new_rates, row->count, confidence);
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

static void print_row(const judged_row *row, int width) {
    static const char *const words[] = {[VERDICT_SAME] = "same",
                                        [VERDICT_FASTER] = "faster",
                                        [VERDICT_SLIGHTLY_SLOWER] = "slower, within the threshold",
                                        [VERDICT_ADDED] = "new",
                                        [VERDICT_UNDECIDED] = "NO VERDICT",
                                        [VERDICT_REGRESSION] = "REGRESSION",
                                        [VERDICT_WRONG] = "WRONG ANSWER OR FAILURE",
                                        [VERDICT_VANISHED] = "VANISHED"};
    char *name = printable(row->name);
    if (has_figures(row))
        printf("%-*s %9.3f %9.3f %8.3f  [%.3f, %.3f] %5zu  %s\n", width, name,
               quantile(row->old_rates, row->count, 0.5) / 1e9,
               quantile(row->new_rates, row->count, 0.5) / 1e9, row->slowdown.estimate, row->slowdown.low,
               row->slowdown.high, row->count, words[row->verdict]);
    else
        printf("%-*s %50s  %s\n", width, name, "", words[row->verdict]);
    free(name);
}

int conclude(comparison *all) {
    size_t width = 0;
    for (size_t i = 0; i < all->count; i++)
        width = MAX(width, strlen(all->rows[i].name));
    printf("%-*s %9s %9s %8s  %-14s %5s\n", (int)width, "", "old GB/s", "new GB/s", "x time", "interval",
           "pairs");
    size_t failed = 0;
    size_t undecided = 0;
    size_t compared = 0;
    for (judged_row *row = all->rows; row < all->rows + all->count; row++) {
        print_row(row, (int)width);
        failed += row->verdict >= VERDICT_REGRESSION;
        undecided += row->verdict == VERDICT_UNDECIDED;
        compared += has_figures(row);
        free(row->name);
        free(row->old_rates);
        free(row->new_rates);
    }
    free(all->rows);
    double percent = 100 * all->threshold;
    if (failed)
        printf("\nFAIL: %zu of %zu rows are over %g%% slower, wrong or gone.\n", failed, all->count, percent);
    else if (undecided)
        printf("\nNO VERDICT: %zu of %zu rows are too noisy to tell no change from %g%% slower.\n", undecided,
               all->count, percent);
    else if (!compared)
        printf("\nNO VERDICT: no backend has a figure on both sides.\n");
    else
        printf("\nPASS: none of %zu rows is over %g%% slower.\n", compared, percent);
    return failed ? STATUS_FAILURE : undecided || !compared ? STATUS_NO_VERDICT : STATUS_OK;
}
