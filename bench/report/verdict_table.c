/* Prints a line for each row, and the overall verdict. */
#include "report/verdict_table.h"

#include "common/text.h"
#include "report/verdict_words.h"

#include <stdlib.h>
#include <string.h>

static void print_row(const judged_row *row, int width) {
    char *name = printable(row->name);
    char *verdict = verdict_text(row);
    char *line = printable(verdict);
    if (has_figures(row))
        printf("%-*s %9.3f %9.3f %8.3f  [%.3f, %.3f] %5zu  %s\n", width, name,
               median_rate(row, row->old_rates) / 1e9, median_rate(row, row->new_rates) / 1e9,
               row->slowdown.estimate, row->slowdown.low, row->slowdown.high, row->count, line);
    else
        printf("%-*s %50s  %s\n", width, name, "", line);
    free(line);
    free(verdict);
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
    char *sentence = conclusion(all);
    printf("\n%s\n", sentence);
    free(sentence);
}
