/* The options that say what to read, which both programs take. */
#pragma once

#include "memory.h"

#include <argp.h>
#include <splitscan.h>

typedef struct {
    splitscan_options options;
    text_list paths;
    const char *path_list;     /* from -D inputdir */
    const char *key_separator; /* as it was typed. Only cat uses it */
    text_list includes;
    text_list excludes;
} input_request;

/* An argp child for paths, listing, planning and records. Its input is an input_request. */
extern const struct argp input_parser;

bool has_inputs(const input_request *request);
/* Whether an option for listing or for splits is set. */
bool has_planning_options(const input_request *request);

/* Ends the program on failure. */
splitscan_plan *plan_inputs(const input_request *request);
