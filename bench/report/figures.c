#include "report/figures.h"

#include "analysis/statistics.h"
#include "common/memory.h"

#include <string.h>

#define CEILING_TARGET 0.9

char *group_title(const row_group *group) {
    return format_text("%s%s%s", group->dataset->name, group->cold ? ", cold" : "",
                       group->in_jvm ? ", in a JVM" : "");
}

char *row_label(const result_row *row) {
    if (row->threads > 1 || strcmp(row->interface, "job") == 0)
        return format_text("%s -j%u", row->subject, row->threads);
    return format_text("%s%s", row->subject, strcmp(row->interface, "record") == 0 ? " by record" : "");
}

static const char *met(bool is_met) {
    return is_met ? "met" : "MISSED";
}

char *target_verdict(const row_group *group) {
    const result_row *default_row = group->default_row;
    double target = group->dataset->target;
    if (group->in_jvm)
        target = strcmp(group->dataset->name, "short") == 0 ? 2 : 3;
    if (default_row && !group->cold && group->dataset->hostile && group->plainest)
        return format_text("no slower than read: %s", met(default_row->median >= group->plainest->median));
    if (!default_row || group->cold || target <= 0 || !group->best_peer)
        return format_text("%s", "");
    bool by_ratio = default_row->median >= target * group->best_peer->median;
    bool by_ceiling = group->ceiling && default_row->median >= CEILING_TARGET * group->ceiling->median;
    return format_text("%gx peer: %s%s", target, met(by_ratio || by_ceiling),
                       !by_ratio && by_ceiling ? " at the ceiling" : "");
}

const char *const figure_headings[FIGURE_COLUMNS] = {"median ms", "spread",     "GB/s",    "M rec/s",
                                                     "x peer",    "of ceiling", "CPU s/GB"};

row_figures figures_of(const row_group *group, const result_row *row) {
    row_figures figures = {0};
    const size_t size = sizeof figures.text[0];
    if (!row->count) {
        snprintf(figures.text[FIGURE_TIME], size, "%s", row->wrong ? "FAILED" : "n/a");
        return figures;
    }
    double seconds = (double)row->dataset->bytes / row->median;
    double spread = quantile(row->rates, row->count, 0.75) - quantile(row->rates, row->count, 0.25);
    snprintf(figures.text[FIGURE_TIME], size, seconds < 0.01 ? "%.4f" : "%.1f", seconds * 1e3);
    snprintf(figures.text[FIGURE_SPREAD], size, "%.1f%%", 100 * spread / row->median);
    snprintf(figures.text[FIGURE_RATE], size, row->median < 1e9 ? "%.3f" : "%.2f", row->median / 1e9);
    snprintf(figures.text[FIGURE_CPU], size, "%.3f", quantile(row->cpu_costs, row->count, 0.5));
    if (row->role != ROLE_CEILING)
        snprintf(figures.text[FIGURE_RECORDS], size, "%.1f",
                 (double)row->dataset->expected.records / seconds / 1e6);
    if (row->role != ROLE_CEILING && group->best_peer)
        snprintf(figures.text[FIGURE_PEER], size, "%.2f", row->median / group->best_peer->median);
    if (group->ceiling)
        snprintf(figures.text[FIGURE_CEILING], size, "%.0f%%", 100 * row->median / group->ceiling->median);
    return figures;
}
