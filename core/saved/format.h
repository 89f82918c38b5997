/* What saving and loading a plan share. docs/plans.md describes the format. */
#pragma once

#include "plan/plan.h"

#include <jansson.h>

/* Raise it with any change that an older reader would misread, and add a sample to tests/stored/. */
#define PLAN_FORMAT 1

/* Bytes as JSON: a string if they are UTF-8 without NUL, and otherwise {"hex": "..."}. NULL without memory.
 */
json_t *bytes_to_json(const char *bytes, size_t length);
/* A copy to free, followed by NUL, or NULL. With no `length` to store, a NUL among the bytes is an error. */
char *bytes_from_json(const json_t *value, size_t *length, splitscan_error *error);

/* An object of the options that decide what the records are, where they are set. NULL without memory. */
json_t *options_to_json(const splitscan_options *options);
/* Sets them, with strings that the plan keeps. Fails if the options and the object disagree. */
bool options_from_json(json_t *object, splitscan_plan *plan, splitscan_options *options,
                       splitscan_error *error);
