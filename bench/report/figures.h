/* The titles, labels and figures that the table and the pages both show. */
#pragma once

#include "analysis/ranking.h"

/* Texts to free. */
char *group_title(const row_group *group);
/* As ", read with --csv", or empty. */
char *options_note(const result_dataset *data);
char *row_label(const result_row *row);

enum {
    FIGURE_TIME,
    FIGURE_SPREAD,
    FIGURE_RATE,
    FIGURE_RECORDS,
    FIGURE_PEER,
    FIGURE_CEILING,
    FIGURE_CPU,
    FIGURE_MEMORY,
    FIGURE_COLUMNS
};
extern const char *const figure_headings[FIGURE_COLUMNS];
typedef struct {
    char text[FIGURE_COLUMNS][24];
} row_figures;
row_figures figures_of(const row_group *group, const result_row *row);
