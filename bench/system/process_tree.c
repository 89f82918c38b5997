/* Finding a process's descendants in /proc, to measure them or to kill them. */
#include "system/process_tree.h"

#include "common/memory.h"
#include "common/messages.h"
#include "system/clock.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

/* Fields of /proc/PID/stat, numbered as in proc(5). */
enum {
    FIELD_STATE = 3,
    FIELD_PARENT = 4,
    FIELD_CHILDREN_USER_TICKS = 16,
    FIELD_CHILDREN_SYSTEM_TICKS = 17
};

typedef struct {
    pid_t id;
    pid_t parent;
    uint64_t children_ticks;
} process_entry;

typedef struct {
    process_entry *items;
    size_t count;
} process_list;

static int open_in_proc(pid_t process, const char *name, int flags) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", (int)process, name);
    return open(path, flags | O_CLOEXEC);
}

/* The text is empty for a process that has gone. */
static void read_in_proc(pid_t process, const char *name, char *text, size_t size) {
    int descriptor = open_in_proc(process, name, O_RDONLY);
    ssize_t got = descriptor < 0 ? 0 : read(descriptor, text, size - 1);
    text[MAX(got, 0)] = '\0';
    if (descriptor >= 0)
        close(descriptor);
}

static uint64_t stat_field(const char *stat, int field) {
    const char *space = strrchr(stat, ')'); /* the name before it may hold anything */
    for (int next = FIELD_STATE; space && next <= field; next++)
        space = strchr(space + 1, ' ');
    return space ? strtoull(space, NULL, 10) : 0;
}

static process_list list_processes(void) {
    DIR *proc = opendir("/proc");
    if (!proc)
        die(STATUS_FAILURE, "/proc: cannot list: %m");
    process_list all = {0};
    for (const struct dirent *entry = readdir(proc); entry; entry = readdir(proc)) {
        pid_t id = (pid_t)strtol(entry->d_name, NULL, 10);
        if (id <= 0)
            continue;
        char stat[KIB];
        read_in_proc(id, "stat", stat, sizeof stat);
        *APPEND(all.items, all.count) = (process_entry){id, (pid_t)stat_field(stat, FIELD_PARENT),
                                                        stat_field(stat, FIELD_CHILDREN_USER_TICKS) +
                                                            stat_field(stat, FIELD_CHILDREN_SYSTEM_TICKS)};
    }
    closedir(proc);
    return all;
}

static void add_descendants(process_list *found, const process_list *all, pid_t parent) {
    for (size_t i = 0; i < all->count; i++) {
        if (all->items[i].parent != parent)
            continue;
        *APPEND(found->items, found->count) = all->items[i];
        add_descendants(found, all, all->items[i].id);
    }
}

static process_list list_below(pid_t root) {
    process_list all = list_processes();
    process_list found = {0};
    add_descendants(&found, &all, root);
    free(all.items);
    return found;
}

/* From the process's clock, as /proc counts only in hundredths of a second. */
static double own_cpu_seconds(pid_t process) {
    clockid_t clock;
    int failure = clock_getcpuclockid(process, &clock);
    return failure ? 0 : read_clock(clock);
}

static uint64_t peak_bytes(pid_t process) {
    static const char label[] = "\nVmHWM:";
    char status[8 * KIB];
    read_in_proc(process, "status", status, sizeof status);
    const char *line = strstr(status, label);
    return line ? KIB * strtoull(line + strlen(label), NULL, 10) : 0;
}

/* Where the kernel refuses, the peak stays that of the process's whole life. */
static void reset_peak(pid_t process) {
    int descriptor = open_in_proc(process, "clear_refs", O_WRONLY);
    if (descriptor < 0)
        return;
    dprintf(descriptor, "5");
    close(descriptor);
}

process_usage usage_below(pid_t root) {
    process_list below = list_below(root);
    process_usage usage = {0};
    for (size_t i = 0; i < below.count; i++) {
        const process_entry *process = &below.items[i];
        usage.cpu_seconds +=
            own_cpu_seconds(process->id) + (double)process->children_ticks / (double)sysconf(_SC_CLK_TCK);
        uint64_t peak = peak_bytes(process->id);
        usage.peak_bytes = MAX(usage.peak_bytes, peak);
        reset_peak(process->id);
    }
    free(below.items);
    return usage;
}

void kill_below(pid_t root) {
    process_list below = list_below(root);
    for (size_t i = 0; i < below.count; i++)
        kill(below.items[i].id, SIGKILL);
    free(below.items);
}
