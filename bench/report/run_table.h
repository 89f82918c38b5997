/* A run as a table on the terminal. */
#pragma once

#include "analysis/results.h"

void print_results(const run_results *run);
