/* The options that choose what to read, which run, verify and gate share. */
#pragma once

#include "common/inputs.h"
#include "common/memory.h"
#include "subjects/program_sets.h"

typedef struct {
    input_request inputs;
    text_list backends;
    text_list dataset_names;
    uint64_t *sizes;
    size_t size_count;
    const char *data_dir;
    bool all;
} selection;

typedef struct {
    workload *work;
    const program_set *programs; /* NULL for a dataset, or the user's own files */
} chosen_workload;

typedef struct {
    chosen_workload *items;
    size_t count;
} workload_list;

/* An argp child whose input is a selection. */
extern const struct argp selection_parser;

/* Generates what is not on disk yet. The workloads are not solved. Only `for_run` do the usual datasets
 * include compressed ones, and --all the programs. */
workload_list select_workloads(const selection *chosen, uint64_t default_size, bool for_run);
void workloads_free(workload_list *list);

/* A name for the user's own files that fits into a row's name. */
char *name_of_inputs(const input_request *inputs);
