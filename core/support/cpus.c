/* The CPUs that the process may use. */
#include "cpus.h"

#include "sizes.h"
#include "splitscan.h"

#include <sched.h>

unsigned usable_cpus(void) {
    cpu_set_t cpus[8];
    int count = sched_getaffinity(0, sizeof cpus, cpus) == 0 ? CPU_COUNT_S(sizeof cpus, cpus) : 1;
    return (unsigned)MIN(count, SPLITSCAN_MAX_THREADS);
}
