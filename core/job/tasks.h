/* Cutting a plan's ranges into tasks of a size that keeps a job's threads evenly busy. Any cut of plain text
 * gives the same records, so tasks need not follow the splits. */
#pragma once

#include "read/reader.h"

typedef struct {
    const splitscan_plan *plan;
    size_t next_range;
    size_t end_range;
    int64_t next_start; /* in the next range's file */
    bool tried_to_open; /* that file, which happens when it is first to be cut */
    shared_file *file;  /* if that worked */
    int64_t weight_left;
    int64_t largest_task;
    uint64_t total_bytes;
    unsigned threads; /* no more than there is work for */
} task_list;

bool tasks_init(task_list *tasks, const splitscan_plan *plan, const splitscan_job *job,
                const splitscan_options *options, splitscan_error *error);
void tasks_destroy(task_list *tasks);

/* False when none is left. It asks `reader` where a file may be cut. */
bool tasks_next(task_list *tasks, const splitscan_reader *reader, plan_part *task);
void task_release(plan_part *task);
