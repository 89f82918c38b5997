/* Verifies subjects, times the right ones under Google Benchmark, and makes the result document. */
#pragma once

#include "subjects/subject.h"

#include <jansson.h>

typedef struct {
    int repetitions;
    bool verify; /* off only where the answers come from a run that did */
} harness_settings;

json_t *harness_run(subject_list *subjects, harness_settings settings);
