/* Verifies subjects, times the right ones under Google Benchmark, and makes the result document. */
#pragma once

#include "subjects/subject.h"

#include <jansson.h>

typedef struct {
    int repetitions;
    bool verify; /* off only where the answers come from a run that did */
} harness_settings;

/* Takes over `dataset_list`, the array for context.splitscan.datasets. */
json_t *harness_run(subject_list *subjects, json_t *dataset_list, harness_settings settings);

/* DATASET/BACKEND/CACHE/INTERFACE/jTHREADS, to free. */
char *row_name(const subject *row);
