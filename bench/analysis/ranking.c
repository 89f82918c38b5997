#include "analysis/ranking.h"
#include "common/memory.h"

#include "analysis/statistics.h"

#include <stdlib.h>
#include <string.h>

#define CEILING_TARGET 0.9

static void keep_faster(const result_row **best, const result_row *row) {
    if (!*best || row->median > (*best)->median)
        *best = row;
}

static void rank(row_group *group, const result_row *row) {
    keep_faster(row->role == ROLE_BACKEND ? &group->fastest
                : row->role == ROLE_PEER  ? &group->best_peer
                                          : &group->ceiling,
                row);
    if (strcmp(row->subject, "auto") == 0 &&
        (!group->default_row || row->threads < group->default_row->threads))
        group->default_row = row;
    if (!group->plainest && (strcmp(row->subject, "read") == 0 || strcmp(row->subject, "read+scalar") == 0))
        group->plainest = row;
}

static row_group *group_of(ranking *all, const run_results *run, const result_row *row) {
    bool in_jvm = strcmp(row->interface, "jvm") == 0;
    for (size_t i = 0; i < all->count; i++)
        if (all->groups[i].dataset == row->dataset && all->groups[i].cold == row->cold &&
            all->groups[i].in_jvm == in_jvm)
            return &all->groups[i];
    row_group *group = APPEND(all->groups, all->count);
    *group = (row_group){.run = run, .dataset = row->dataset, .cold = row->cold, .in_jvm = in_jvm};
    return group;
}

void ranking_add(ranking *all, const run_results *run) {
    for (size_t i = 0; i < run->row_count; i++) {
        const result_row *row = &run->rows[i];
        row_group *group = group_of(all, run, row);
        *APPEND(group->rows, group->count) = row;
        if (row->count)
            rank(group, row);
    }
}

void ranking_free(ranking *all) {
    for (size_t i = 0; i < all->count; i++)
        free(all->groups[i].rows);
    free(all->groups);
}

double mean_record_size(const result_dataset *data) {
    return (double)data->bytes / (double)MAX(data->expected.records, 1);
}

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

static void print_line(int width, const char *label, const char *const cells[FIGURE_COLUMNS],
                       const char *remark) {
    printf("  %-*s", width, label);
    for (size_t i = 0; i < FIGURE_COLUMNS && (cells[FIGURE_RATE][0] || i == FIGURE_TIME); i++)
        printf(" %*s", (int)strlen(figure_headings[i]) + (i == FIGURE_RATE ? 2 : 1), cells[i]);
    printf("%s%s\n", *remark ? "  " : "", remark);
}

static void print_group(const row_group *group, int width) {
    const result_dataset *data = group->dataset;
    char *title = group_title(group);
    char *verdict = target_verdict(group);
    printf("\n%s: %.5g MiB, %.0f B a record%s%s\n", title, (double)data->bytes / MIB, mean_record_size(data),
           *verdict ? "; target for auto, " : "", verdict);
    print_line(width, "", figure_headings, "");
    for (size_t i = 0; i < group->count; i++) {
        const result_row *row = group->rows[i];
        row_figures figures = figures_of(group, row);
        const char *cells[FIGURE_COLUMNS];
        for (size_t column = 0; column < FIGURE_COLUMNS; column++)
            cells[column] = figures.text[column];
        char *label = row_label(row);
        print_line(width, label, cells,
                   !row->count             ? row->problem
                   : row == group->fastest ? "<- fastest"
                                           : "");
        free(label);
    }
    free(verdict);
    free(title);
}

void print_results(const run_results *run) {
    printf("%s; %s; %s; %s, %s\n", machine_fact(run, "cpu"), machine_fact(run, "kernel"),
           machine_fact(run, "file_system"), machine_fact(run, "compiler"), machine_fact(run, "build_type"));
    size_t width = 0;
    for (size_t i = 0; i < run->row_count; i++) {
        char *label = row_label(&run->rows[i]);
        width = MAX(width, strlen(label));
        free(label);
    }
    ranking all = {0};
    ranking_add(&all, run);
    for (size_t i = 0; i < all.count; i++)
        print_group(&all.groups[i], (int)width);
    ranking_free(&all);
}
