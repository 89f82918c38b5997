/* Reads the clocks around passes. */
#include "measure/timing.h"

#include "measure/page_cache.h"
#include "system/clock.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Has the kernel start the peak of this process again from what is resident now. */
static bool reset_own_peak(void) {
    int descriptor = open("/proc/self/clear_refs", O_WRONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    ssize_t written = write(descriptor, "5", 1);
    close(descriptor);
    return written == 1;
}

static uint64_t own_peak(void) {
    static const char field[] = "VmHWM:";
    FILE *status = fopen("/proc/self/status", "re");
    if (!status)
        return 0;
    uint64_t peak = 0;
    for (char line[256]; !peak && fgets(line, sizeof line, status);)
        if (strncmp(line, field, strlen(field)) == 0)
            peak = KIB * strtoull(line + strlen(field), NULL, 10);
    fclose(status);
    return peak;
}

static subject_usage usage_of(subject *self) {
    return self->usage ? self->usage(self)
                       : (subject_usage){.cpu_seconds = read_clock(CLOCK_PROCESS_CPUTIME_ID)};
}

pass_outcome time_passes(subject *self, double least_seconds, pass_time *time, splitscan_error *error) {
    self->is_timed = true;
    if (self->cold)
        evict(self->work);
    bool has_own_peak = !self->usage && reset_own_peak();
    subject_usage before = usage_of(self);
    double start = wall_clock();
    double passes = 0;
    double elapsed;
    pass_outcome outcome;
    do {
        outcome = self->pass(self, false, error);
        passes++;
        elapsed = wall_clock() - start;
    } while (outcome == PASS_RIGHT && !self->cold && elapsed < least_seconds);
    subject_usage after = usage_of(self);
    *time = (pass_time){elapsed / passes, (after.cpu_seconds - before.cpu_seconds) / passes,
                        has_own_peak ? own_peak() : after.peak_bytes};
    return outcome;
}
