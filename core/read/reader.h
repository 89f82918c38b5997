/* What a job needs from a reader beyond the public calls. */
#pragma once

#include "plan/plan.h"
#include "support/work_queue.h"

/* The ranges [first, last] of a plan. The first may start late and the last may end early. */
typedef struct {
    size_t first;
    size_t last;
    int64_t start; /* in the first range's file */
    int64_t end;   /* in the last range's file */
} plan_part;

queue_member *reader_join_queue(splitscan_reader *reader, work_queue *queue);
splitscan_status reader_start_part(splitscan_reader *reader, const splitscan_plan *plan, plan_part part,
                                   splitscan_error *error);
/* As splitscan_read(), but it returns after a little work, with a batch whose count may be 0. */
const splitscan_batch *reader_step(splitscan_reader *reader, splitscan_error *error);
