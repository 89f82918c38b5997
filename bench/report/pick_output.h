/* What pick found, as sentences and as JSON. */
#pragma once

#include "measure/tuner.h"

#include <jansson.h>

typedef struct {
    const tuner *tuning; /* with a choice */
    const char *command; /* that reads the input with the choice */
    const char *cache_reason;
    double seconds;
} pick_outcome;

void print_pick(pick_outcome outcome);
json_t *pick_json(pick_outcome outcome);
/* Whether the file holds what pick_json() makes. */
bool is_pick_file(const char *path);
