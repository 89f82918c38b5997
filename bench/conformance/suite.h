/* Checking a reader against the rules, one after the other. */
#pragma once

#include "conformance/judge.h"

typedef enum {
    RULE_PASSED,
    RULE_FAILED,
    RULE_NOT_APPLICABLE,
    RULE_WAIVED
} rule_outcome;

typedef struct {
    rule_outcome outcome;
    size_t right; /* counts of cases */
    size_t unsupported;
    bool other_ownership;
    /* Of a failure, after shrinking */
    test_case input;
    case_result result;
} rule_result;

typedef struct {
    tested_reader reader;
    uint64_t seed;
    unsigned passed_features;
} conformance_suite;

/* Call it for each rule, in the table's order. */
rule_result check_rule(conformance_suite *suite, const rule *checked_rule, bool waived);
void rule_result_free(rule_result *result);
