/* Formats the cells of a row. */
#include "report/figures.h"

#include "analysis/statistics.h"
#include "common/text.h"

char *group_title(const row_group *group) {
    return format_text("%s%s%s", group->dataset->name, group->cold ? ", cold" : "",
                       group->in_jvm ? ", in a JVM" : "");
}

char *options_note(const result_dataset *data) {
    char *options = printable(data->options ? data->options : "");
    char *note = format_text("%s%s", *options ? ", read with " : "", options);
    free(options);
    return note;
}

char *row_label(const result_row *row) {
    if (row->threads > 1 || row->interface == INTERFACE_JOB)
        return format_text("%s -j%u", row->subject, row->threads);
    return format_text("%s%s", row->subject, row->interface == INTERFACE_RECORD ? " by record" : "");
}

const char *const figure_headings[FIGURE_COLUMNS] = {"median ms", "spread",     "GB/s",     "M rec/s",
                                                     "x peer",    "of ceiling", "CPU s/GB", "peak MiB"};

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
    if (row->peak_bytes)
        snprintf(figures.text[FIGURE_MEMORY], size, "%.0f", (double)row->peak_bytes / MIB);
    if (row->role != ROLE_CEILING)
        snprintf(figures.text[FIGURE_RECORDS], size, "%.1f",
                 (double)row->dataset->expected.records / seconds / 1e6);
    const result_row *peer = peer_of(group, row);
    if (row->role != ROLE_CEILING && peer)
        snprintf(figures.text[FIGURE_PEER], size, "%.2f", row->median / peer->median);
    if (group->ceiling)
        snprintf(figures.text[FIGURE_CEILING], size, "%.0f%%", 100 * row->median / group->ceiling->median);
    return figures;
}
