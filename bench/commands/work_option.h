/* The --work option, which says what a timed pass does with each record. */
#pragma once

#include <argp.h>

/* An argp child whose input is a bool, for a workload's `hashes_values`. */
extern const struct argp work_parser;
