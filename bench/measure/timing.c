/* Reads the clocks around passes. */
#include "measure/timing.h"

#include "measure/page_cache.h"
#include "system/clock.h"

static double cpu_clock(subject *self) {
    return self->usage ? self->usage(self).cpu_seconds : read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

pass_outcome time_passes(subject *self, double least_seconds, pass_time *time, splitscan_error *error) {
    if (self->cold)
        evict(self->work);
    double cpu_start = cpu_clock(self);
    double start = wall_clock();
    double passes = 0;
    double elapsed;
    pass_outcome outcome;
    do {
        outcome = self->pass(self, false, error);
        passes++;
        elapsed = wall_clock() - start;
    } while (outcome == PASS_RIGHT && !self->cold && elapsed < least_seconds);
    *time = (pass_time){elapsed / passes, (cpu_clock(self) - cpu_start) / passes};
    return outcome;
}
