/* What gate.sh plants in a copy of the code, so that its passes take 8% longer. */
#pragma once

#include <time.h>

#define PLANTED_PERCENT 8

static inline long long nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

/* Returns the time at which it stopped. */
static inline long long idle_for_work(long long start, long long end) {
    long long now = end;
    while (now < end + (end - start) * PLANTED_PERCENT / 100)
        now = nanoseconds();
    return now;
}

/* For code that runs once a slice. A slice takes under a microsecond, and reading the clock for each would
 * itself cost a tenth of that. A long gap is not this scanner's work, but another row's. */
static inline void idle_now_and_then(void) {
    const long long longest_gap = 500000;
    static _Thread_local unsigned slices;
    static _Thread_local long long last;
    slices++;
    if (slices % 32)
        return;
    long long now = nanoseconds();
    last = now - last < longest_gap ? idle_for_work(last, now) : now;
}
