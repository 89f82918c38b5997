/* The verdicts of gate and compare, as a table. */
#pragma once

#include "analysis/verdict.h"

void print_verdicts(const comparison *all);
