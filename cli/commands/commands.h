#pragma once

#include "common/inputs.h"

int splits_command(int argc, char **argv);
int cat_command(int argc, char **argv);
int count_command(int argc, char **argv);
int wordcount_command(int argc, char **argv);
int backends_command(int argc, char **argv);

/* The command line of a command whose only option of its own is --json, if even that. */
typedef struct {
    input_request inputs;
    bool takes_inputs;
    bool json;
} plain_request;

/* `json_doc` is NULL for a command without --json. The request lives as long as the program. */
const plain_request *parse_plain_request(int argc, char **argv, const char *doc, const char *json_doc,
                                         bool takes_inputs);
