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
 * itself cost a tenth of that. A sudden long gap is not the pass's work, but the benchmark's or another
 * row's. */
static inline void idle_now_and_then(void) {
    static _Thread_local unsigned slices;
    static _Thread_local long long last;
    static _Thread_local long long usual_work = 25000;
    slices++;
    if (slices % 32)
        return;
    long long now = nanoseconds();
    long long work = now - last < 2 * usual_work ? now - last : 2 * usual_work;
    usual_work += (work - usual_work) / 8;
    last = idle_for_work(now - work, now);
}
