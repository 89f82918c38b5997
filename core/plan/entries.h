/* The tree of names that listing builds, and the rules that globs and the walk share. */
#pragma once

#include "file_facts.h"

typedef struct listed_entry listed_entry;
struct listed_entry {
    char *path;
    file_facts facts;
    int failure;       /* an errno value, from examining or listing it */
    bool is_named;     /* outright, so no filter applies */
    bool is_recursive; /* its subdirectories are entered, whatever the options say */
    bool is_left_out;
    bool has_failed; /* and the listing went on */
    const listed_entry *parent;
    listed_entry *children;
    size_t child_count;
};

/* Takes over `path`, also on failure, when it returns NULL. */
listed_entry *entry_add_child(listed_entry *parent, char *path, splitscan_error *error);
void entry_free_children(listed_entry *parent);

/* Adds the directory's entries that are not hidden, sorted, or sets its `failure`. */
void entry_list_directory(listed_entry *directory);
/* Fails if the directory is also one of those above it. */
bool entry_check_no_loop(const listed_entry *directory, splitscan_error *error);

/* Whether directories and globs leave this name out. */
bool is_hidden(const char *name, bool is_directory);
/* NULL if memory runs out. An empty directory stands for the working one. */
char *join_path(const char *directory, const char *name);

/* After a failure to list something: clears the error if the caller's on_failure says to go on. */
bool listing_goes_on(const splitscan_options *options, splitscan_error *error);
