/* Runs one side of a gate once: `splitscan-bench run` in a fresh process. */
#pragma once

#include "commands/gate_request.h"
#include "common/memory.h"

/* Sets the environment that both sides run in. */
void prepare_sides(const gate_request *request);

/* With no backends given, a build runs its own default ones. False, with no results, if the deadline passes
 * first. */
bool run_side(const gate_request *request, int side, const gate_group *group, const text_list *backends,
              run_results *results);
