/* What gate was asked to compare. */
#pragma once

#include "analysis/results.h"
#include "commands/selection.h"
#include "subjects/user_programs.h"

enum {
    OLD,
    NEW
};

typedef enum {
    GATE_BUILDS, /* of splitscan-bench */
    GATE_READERS,
    GATE_COMMANDS
} gate_kind;

typedef struct {
    gate_kind kind;
    const char *sides[2]; /* programs, or the user's commands */
    selection chosen;
    user_programs settings; /* --prints and --timeout */
    bool hashes_values;
    size_t rounds;
    double deadline; /* by wall_clock() */
} gate_request;

/* One workload in one state of the cache. */
typedef struct {
    const workload *work;
    bool cold;
    run_results first; /* the old side's first run */
    int answers;       /* a file in memory that holds that run; -1 before it */
    bool is_new;       /* the old side cannot read it */
} gate_group;
