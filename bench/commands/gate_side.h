/* Runs one side of a gate once: `splitscan-bench run` in a fresh process. */
#pragma once

#include "commands/gate_request.h"
#include "common/memory.h"

/* Sets the environment that both sides run in. */
void prepare_sides(const gate_request *request);

typedef enum {
    SIDE_RAN,
    SIDE_LATE,
    SIDE_LACKS_FORMAT /* the old build does not know a dataset's option */
} side_end;

/* With no backends given, a build runs its own default ones. There are results only with SIDE_RAN. */
side_end run_side(const gate_request *request, int side, const gate_group *group, const text_list *backends,
                  run_results *results);
