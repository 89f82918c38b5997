/* Timing the passes of one subject. */
#pragma once

#include "subjects/subject.h"

typedef struct {
    double wall;         /* seconds for one pass */
    double cpu;          /* of all threads and processes */
    uint64_t peak_bytes; /* resident in the process that did the work, mapped pages included; 0 if unknown */
} pass_time;

/* Times one pass; with a warm cache, the mean of as many as fill `least_seconds`. */
pass_outcome time_passes(subject *self, double least_seconds, pass_time *time, splitscan_error *error);
