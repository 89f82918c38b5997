/* A round runs each side once on each group, in a fresh process, one right after the other. So what the
 * machine's load does to one side it mostly does to the other, and a lucky memory layout lasts one round. */
#pragma once

#include "analysis/verdict.h"
#include "commands/gate_request.h"

/* Runs rounds until the verdict is sure, or the rounds or the time are used up. Returns false for the last.
 */
bool run_rounds(comparison *all, const gate_request *request, gate_group *groups, size_t count);
