/* The words for verdicts, which the table, the Markdown and the JSON share. */
#pragma once

#include "analysis/verdict.h"

/* In lower case, as "no verdict". */
const char *verdict_name(verdict_kind verdict);
/* A row's verdict with its reason, in capitals if it keeps the comparison from passing. To free. */
char *verdict_text(const judged_row *row);
/* One sentence on the whole comparison. To free. */
char *conclusion(const comparison *all);

/* The median of one side, in bytes per second. */
static inline double median_rate(const judged_row *row, const double *rates) {
    return quantile(rates, row->count, 0.5);
}
