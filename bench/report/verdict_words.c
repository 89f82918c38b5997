/* Names each verdict, and sums a comparison up. */
#include "report/verdict_words.h"

#include <ctype.h>

const char *verdict_name(verdict_kind verdict) {
    static const char *const names[] = {[VERDICT_SAME] = "same",
                                        [VERDICT_FASTER] = "faster",
                                        [VERDICT_SLIGHTLY_SLOWER] = "slower, within the threshold",
                                        [VERDICT_ADDED] = "new",
                                        [VERDICT_UNAVAILABLE] = "n/a",
                                        [VERDICT_UNDECIDED] = "no verdict",
                                        [VERDICT_REGRESSION] = "regression",
                                        [VERDICT_WRONG] = "wrong answer or failure",
                                        [VERDICT_VANISHED] = "vanished"};
    return names[verdict];
}

char *verdict_text(const judged_row *row) {
    const char *name = verdict_name(row->verdict);
    char *text = format_text("%s%s%s", name, row->reason ? ": " : "", row->reason ? row->reason : "");
    for (size_t i = 0; row->verdict >= VERDICT_UNDECIDED && name[i]; i++)
        text[i] = (char)toupper(name[i]);
    return text;
}

char *conclusion(const comparison *all) {
    comparison_summary summary = summarise_comparison(all);
    double percent = 100 * all->threshold;
    if (summary.failed)
        return format_text("FAIL: %zu of %zu rows are over %g%% slower, wrong or gone.", summary.failed,
                           all->count, percent);
    if (summary.undecided)
        return format_text("NO VERDICT: %zu of %zu rows may or may not be over %g%% slower.",
                           summary.undecided, all->count, percent);
    if (!summary.compared)
        return format_text("NO VERDICT: no row has a figure on both sides.");
    return format_text("PASS: none of %zu rows is over %g%% slower.", summary.compared, percent);
}
