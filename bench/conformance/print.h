/* Showing the outcome of a rule. */
#pragma once

#include "conformance/suite.h"

/* A line for the rule, and for a failure the case, what was expected and what came. */
void print_rule_result(const rule *checked_rule, const rule_result *result);
