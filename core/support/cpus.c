/* The CPUs that the process may use: its affinity, and its control groups' quotas. */
#include "cpus.h"

#include "sizes.h"
#include "splitscan.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define GROUPS_V2 "/sys/fs/cgroup"
#define GROUPS_V1 "/sys/fs/cgroup/cpu"
#define NO_QUOTA SPLITSCAN_MAX_THREADS

/* The number that is word `index` of the file, or 0 or less if there is none. */
static long long read_number(const char *root, const char *group, const char *name, int index) {
    char text[2 * PATH_MAX];
    snprintf(text, sizeof text, "%s%s/%s", root, group, name);
    FILE *file = fopen(text, "re");
    if (!file)
        return 0;
    char *rest = fgets(text, sizeof text, file);
    fclose(file);
    long long number = 0;
    for (int i = 0; rest && i <= index; i++)
        number = strtoll(rest, &rest, 10);
    return number;
}

/* A container may see its own group as the root, and a quota may stand on any group above ours. So all are
 * tried, and `group` is cut short on the way. */
static long long smallest_quota(char *group, bool is_v2) {
    const char *root = is_v2 ? GROUPS_V2 : GROUPS_V1;
    long long cpus = NO_QUOTA;
    for (char *end = strchrnul(group, '\n'); end; end = strrchr(group, '/')) {
        *end = '\0';
        long long quota = read_number(root, group, is_v2 ? "cpu.max" : "cpu.cfs_quota_us", 0);
        long long period =
            quota > 0 ? read_number(root, group, is_v2 ? "cpu.max" : "cpu.cfs_period_us", is_v2) : 0;
        if (period > 0)
            cpus = MIN(cpus, (quota - 1) / period + 1);
    }
    return cpus;
}

/* A line is ID:CONTROLLERS:GROUP. Version 2 names no controllers. */
static long long quota_of_line(char *line) {
    strsep(&line, ":");
    char *controllers = strsep(&line, ":");
    if (line && !*controllers)
        return smallest_quota(line, true);
    while (line && controllers) {
        const char *controller = strsep(&controllers, ",");
        if (strcmp(controller, "cpu") == 0)
            return smallest_quota(line, false);
    }
    return NO_QUOTA;
}

static size_t usable_cpus(void) {
    cpu_set_t allowed[8];
    long long cpus =
        sched_getaffinity(0, sizeof allowed, allowed) == 0 ? CPU_COUNT_S(sizeof allowed, allowed) : 1;
    FILE *groups = fopen("/proc/self/cgroup", "re");
    for (char line[PATH_MAX]; groups && fgets(line, sizeof line, groups);) {
        long long quota = quota_of_line(line);
        cpus = MIN(cpus, quota);
    }
    if (groups)
        fclose(groups);
    return (size_t)MIN(cpus, SPLITSCAN_MAX_THREADS);
}

unsigned threads_to_use(unsigned asked, size_t useful) {
    if (useful <= 1)
        return 1;
    size_t available = asked ? asked : usable_cpus();
    return (unsigned)MIN(available, useful);
}
