/* Cutting files after every so many records, as NLineInputFormat does. */
#pragma once

#include "plan.h"

/* Takes a plan with one range for each file, reads the files and gives it their ranges. Files with no bytes,
 * and those that the options' on_failure passes over, leave the plan. */
bool cut_by_counting(splitscan_plan *plan, const splitscan_options *options, splitscan_error *error);
