/* Sorts rows into groups. */
#include "analysis/ranking.h"

#include "common/memory.h"

#include <stdlib.h>
#include <string.h>

static void keep_faster(const result_row **best, const result_row *row) {
    if (!*best || row->median > (*best)->median)
        *best = row;
}

static void rank(row_group *group, const result_row *row) {
    if (row->role == ROLE_PEER && row->threads == 1)
        keep_faster(&group->best_peer, row);
    if (row->role == ROLE_CEILING)
        keep_faster(&group->ceiling, row);
    if (row->role != ROLE_BACKEND)
        return;
    keep_faster(&group->fastest, row);
    if (strcmp(row->subject, "auto") == 0 &&
        (!group->default_row || row->threads < group->default_row->threads))
        group->default_row = row;
}

static row_group *group_of(ranking *all, const run_results *run, const result_row *row) {
    bool in_jvm = row->interface == INTERFACE_JVM;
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

const result_row *peer_of(const row_group *group, const result_row *row) {
    const result_row *best = NULL;
    for (size_t i = 0; i < group->count; i++) {
        const result_row *other = group->rows[i];
        if (other->role == ROLE_PEER && other->count && other->threads <= row->threads)
            keep_faster(&best, other);
    }
    return best;
}

double mean_record_size(const result_dataset *data) {
    return (double)data->bytes / (double)MAX(data->expected.records, 1);
}
