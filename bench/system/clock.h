/* Clocks, in seconds. */
#pragma once

#include <sys/resource.h>
#include <time.h>

static inline double read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static inline double wall_clock(void) {
    return read_clock(CLOCK_MONOTONIC);
}

static inline double cpu_seconds_of(const struct rusage *used) {
    return (double)(used->ru_utime.tv_sec + used->ru_stime.tv_sec) +
           (double)(used->ru_utime.tv_usec + used->ru_stime.tv_usec) * 1e-6;
}
