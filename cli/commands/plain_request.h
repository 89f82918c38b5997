/* The command line of a command that has no option of its own, or only --json. */
#pragma once

#include "job_request.h"

typedef struct {
    job_request job;
    bool takes_inputs;
    bool json;
} plain_request;

/* `json_doc` is NULL for a command without --json. The request lives as long as the program. */
plain_request *parse_plain_request(int argc, char **argv, const char *doc, const char *json_doc,
                                   bool takes_inputs);
