/* Prints a line for each row, and the overall verdict. */
#include "report/verdict_table.h"

#include "common/text.h"

#include <stdlib.h>
#include <string.h>

static void print_row(const judged_row *row, int width) {
    static const char *const words[] = {[VERDICT_SAME] = "same",
                                        [VERDICT_FASTER] = "faster",
                                        [VERDICT_SLIGHTLY_SLOWER] = "slower, within the threshold",
                                        [VERDICT_ADDED] = "new",
                                        [VERDICT_UNAVAILABLE] = "n/a",
                                        [VERDICT_UNDECIDED] = "NO VERDICT",
                                        [VERDICT_REGRESSION] = "REGRESSION",
                                        [VERDICT_WRONG] = "WRONG ANSWER OR FAILURE",
                                        [VERDICT_VANISHED] = "VANISHED"};
    char *name = printable(row->name);
    if (has_figures(row))
        printf("%-*s %9.3f %9.3f %8.3f  [%.3f, %.3f] %5zu  %s", width, name,
               quantile(row->old_rates, row->count, 0.5) / 1e9,
               quantile(row->new_rates, row->count, 0.5) / 1e9, row->slowdown.estimate, row->slowdown.low,
               row->slowdown.high, row->count, words[row->verdict]);
    else
        printf("%-*s %50s  %s", width, name, "", words[row->verdict]);
    char *reason = printable(row->reason ? row->reason : "");
    printf("%s%s\n", *reason ? ": " : "", reason);
    free(reason);
    free(name);
}

void print_verdicts(const comparison *all) {
    size_t width = 0;
    for (size_t i = 0; i < all->count; i++)
        width = MAX(width, strlen(all->rows[i].name));
    printf("%-*s %9s %9s %8s  %-14s %5s\n", (int)width, "", "old GB/s", "new GB/s", "x time", "interval",
           "pairs");
    for (size_t i = 0; i < all->count; i++)
        print_row(&all->rows[i], (int)width);
    comparison_summary summary = summarise_comparison(all);
    double percent = 100 * all->threshold;
    if (summary.failed)
        printf("\nFAIL: %zu of %zu rows are over %g%% slower, wrong or gone.\n", summary.failed, all->count,
               percent);
    else if (summary.undecided)
        printf("\nNO VERDICT: %zu of %zu rows may or may not be over %g%% slower.\n", summary.undecided,
               all->count, percent);
    else if (!summary.compared)
        printf("\nNO VERDICT: no row has a figure on both sides.\n");
    else
        printf("\nPASS: none of %zu rows is over %g%% slower.\n", summary.compared, percent);
}
