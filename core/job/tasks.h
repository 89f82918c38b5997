/* Dealing a plan's ranges out as tasks of a size that keeps a job's threads evenly busy. Any cut of a plain
 * range gives the same records, so tasks need not follow the splits. */
#pragma once

#include "plugin/backend.h"
#include "read/reader.h"

typedef struct {
    const splitscan_plan *plan;
    codec_choice codecs;
    size_t next_range;
    size_t end_range;
    int64_t next_start; /* in the next range's file */
    int64_t weight_left;
    int64_t largest_task;
    uint64_t total_bytes;
    unsigned threads; /* no more than there is work for */
} task_list;

bool tasks_init(task_list *tasks, const splitscan_plan *plan, const splitscan_job *job,
                const splitscan_options *options, splitscan_error *error);
/* False when none is left. */
bool tasks_next(task_list *tasks, plan_part *task);
