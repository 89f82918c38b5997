#include "measure/timing.h"

#include "measure/page_cache.h"
#include "system/clock.h"

#include <sys/resource.h>

static double cpu_clock(const subject *self) {
    clockid_t helper;
    if (self->helper && clock_getcpuclockid(self->helper, &helper) == 0)
        return read_clock(helper);
    struct rusage children;
    getrusage(RUSAGE_CHILDREN, &children);
    return read_clock(CLOCK_PROCESS_CPUTIME_ID) +
           (double)(children.ru_utime.tv_sec + children.ru_stime.tv_sec) +
           (double)(children.ru_utime.tv_usec + children.ru_stime.tv_usec) * 1e-6;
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
