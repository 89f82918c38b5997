/* Walking directory trees on several threads. */
#pragma once

#include "plan/plan.h"

typedef struct walk_entry walk_entry;
struct walk_entry {
    char *path;
    file_facts facts;
    int failure;   /* an errno value, from examining or listing it */
    bool named;    /* outright, so no filter applies */
    bool left_out; /* by the filter, or as a subdirectory */
    const walk_entry *parent;
    walk_entry *children;
    size_t child_count;
};

bool is_hidden(const char *name);

/* Takes over `path`, also on failure. */
bool walk_add_child(walk_entry *parent, char *path, splitscan_error *error);

/* Adds the files among the children of `inputs`, and those below them, to the plan in order. */
bool walk_into_plan(walk_entry *inputs, const splitscan_options *options, splitscan_plan *plan,
                    splitscan_error *error);
void walk_free_children(walk_entry *parent);
