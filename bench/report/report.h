/* The runs that a report shows, and where it goes. */
#pragma once

#include "analysis/history.h"
#include "analysis/ranking.h"
#include "system/for_each.h"

typedef struct {
    history past;      /* of every run */
    run_results *runs; /* those shown in full, in the order given; shallow copies */
    size_t run_count;
    ranking all; /* of those */
    FILE *out;
} report;

#define FOR_EACH_GROUP(group, content) FOR_EACH (group, (content)->all.groups, (content)->all.count)

/* The runs must outlive it. */
report report_new(const run_results *runs, size_t count, FILE *out);
void report_free(report *content);

/* The group's title, and with several runs its run's label too. */
const char *full_title(const report *content, const row_group *group);
/* The row's label, with what `auto` stood for. */
const char *full_label(const result_row *row);
/* The label, and the commit if there is one. */
const char *run_title(const run_results *run);
