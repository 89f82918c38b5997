/* Writes and reads the names of rows. */
#include "subjects/subject_id.h"

#include "common/memory.h"

#include <splitscan.h>
#include <string.h>

static const char *const interface_names[INTERFACE_COUNT] = {
    [INTERFACE_BATCH] = "batch",     [INTERFACE_RECORD] = "record", [INTERFACE_JOB] = "job",
    [INTERFACE_PROCESS] = "process", [INTERFACE_JVM] = "jvm",       [INTERFACE_READER] = "reader",
    [INTERFACE_COMMAND] = "command"};

subject_interface interface_named(const char *name) {
    subject_interface interface = 0;
    while (interface < INTERFACE_COUNT && strcmp(interface_names[interface], name) != 0)
        interface++;
    return interface;
}

subject_role role_of(subject_id id) {
    if (strncmp(id.subject, PEER_PREFIX, strlen(PEER_PREFIX)) == 0)
        return ROLE_PEER;
    if (strncmp(id.subject, CEILING_PREFIX, strlen(CEILING_PREFIX)) == 0)
        return ROLE_CEILING;
    return id.interface == INTERFACE_READER || id.interface == INTERFACE_COMMAND ? ROLE_USER : ROLE_BACKEND;
}

bool is_same_id(subject_id a, subject_id b) {
    return a.cold == b.cold && a.interface == b.interface && a.threads == b.threads &&
           strcmp(a.subject, b.subject) == 0 && strcmp(a.dataset, b.dataset) == 0;
}

char *row_name(subject_id id) {
    return format_text("%s/%s/%s/%s/j%u", id.dataset, id.subject, id.cold ? "cold" : "warm",
                       interface_names[id.interface], id.threads);
}

bool parse_row_name(char *name, subject_id *id) {
    const char *parts[5];
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        parts[i] = strsep(&name, "/");
    uint64_t threads = 0;
    bool has_threads = parts[4] && parts[4][0] == 'j' && splitscan_parse_size(parts[4] + 1, &threads);
    if (!has_threads || threads == 0 || threads > SPLITSCAN_MAX_THREADS)
        return false;
    *id = (subject_id){parts[0], parts[1], strcmp(parts[2], "cold") == 0, interface_named(parts[3]),
                       (unsigned)threads};
    return id->interface != INTERFACE_COUNT;
}
