/* The processes below one process, as /proc shows them. */
#pragma once

#include <stdint.h>
#include <sys/types.h>

typedef struct {
    double cpu_seconds;
    uint64_t peak_bytes; /* the largest resident size of any one process */
} process_usage;

/* The CPU time of all that are alive, with that of the children they have waited for, and their peak memory
 * since the previous call. */
process_usage usage_below(pid_t root);

void kill_below(pid_t root);
