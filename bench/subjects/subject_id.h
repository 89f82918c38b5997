/* What tells one subject from another, and so names its row: DATASET/SUBJECT/CACHE/INTERFACE/jTHREADS. */
#pragma once

#include <stdbool.h>

typedef enum {
    /* The library's */
    INTERFACE_BATCH,
    INTERFACE_RECORD,
    INTERFACE_JOB,
    /* The splitscan program, or a tool beside it */
    INTERFACE_PROCESS,
    INTERFACE_JVM,
    /* The user's own */
    INTERFACE_READER,
    INTERFACE_COMMAND,
    INTERFACE_COUNT
} subject_interface;

/* INTERFACE_COUNT if there is none of that name. */
subject_interface interface_named(const char *name);

typedef struct {
    const char *dataset;
    const char *subject; /* a backend's string, the user's name for a program, or it has a prefix below */
    bool cold;
    subject_interface interface;
    unsigned threads;
} subject_id;

#define PEER_PREFIX "peer:"
#define CEILING_PREFIX "ceiling:"
#define MEMORY_PREFIX "memory+" /* before a scanner */

typedef enum {
    ROLE_BACKEND,
    ROLE_PEER,
    ROLE_CEILING,
    ROLE_USER /* the user's reader or command */
} subject_role;

subject_role role_of(subject_id id);
/* Peers and ceilings are only there to compare with. */
static inline bool is_under_test(subject_role role) {
    return role == ROLE_BACKEND || role == ROLE_USER;
}

bool is_same_id(subject_id a, subject_id b);

/* A text to free. */
char *row_name(subject_id id);
/* Cuts the name into pieces, which the id then points to. Further parts after the threads are ignored. */
bool parse_row_name(char *name, subject_id *id);
