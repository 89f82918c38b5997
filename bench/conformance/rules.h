/* The rules that a reader is checked against, and the cases of each. */
#pragma once

#include "conformance/test_case.h"
#include "prng.h"

typedef enum {
    CHECK_VALUES,
    CHECK_KEYS,
    CHECK_SUM,
    CHECK_SPLITS /* each text is cut in every way */
} rule_check;

/* Takes a rule's cases, about the smallest first. */
typedef struct case_taker {
    prng random;
    /* Returns whether it used the case, which stays the caller's. */
    bool (*take)(struct case_taker *self, const test_case *input);
    bool done; /* set to get no more */
} case_taker;

/* A rule uses only cases that have its feature, and besides that none but the features of earlier rules that
 * the reader has passed. So one fault fails one rule. */
typedef struct {
    const char *name;
    const char *summary;
    unsigned feature; /* or 0 */
    rule_check check;
    void (*make_cases)(case_taker *taker);
} rule;

#define RULE_COUNT 19
extern const rule rules[RULE_COUNT];
