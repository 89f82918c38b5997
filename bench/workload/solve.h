/* The answer that every pass must give, found with the reference reader. */
#pragma once

#include "workload/workload.h"

/* Sets the workload's `expected`, `bytes` and `has_cr_lf`. */
void workload_solve(workload *work);
