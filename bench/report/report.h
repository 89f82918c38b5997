/* The runs that a report shows, and where it goes. */
#pragma once

#include "analysis/ranking.h"

typedef struct {
    const run_results *runs;
    size_t run_count;
    ranking all;
    FILE *out;
} report;

/* The group's title, and with several runs its run's label too. */
const char *full_title(const report *content, const row_group *group);
