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
} plan_stretch;

crew_member *reader_join_crew(splitscan_reader *reader, work_crew *crew);
splitscan_status reader_start_stretch(splitscan_reader *reader, const splitscan_plan *plan,
                                      plan_stretch stretch, splitscan_error *error);
