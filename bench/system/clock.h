/* Clocks, in seconds. */
#pragma once

#include <time.h>

static inline double read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static inline double wall_clock(void) {
    return read_clock(CLOCK_MONOTONIC);
}
