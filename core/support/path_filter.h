/* The patterns that include or exclude paths. The programs and the Python module use this. */
#pragma once

#include "braces.h"

#include <stdbool.h>

/* Adds the globs that a pattern stands for. */
braces_outcome filter_expand(const char *pattern, alternative_list *globs);

typedef struct {
    const char *const *items;
    size_t count;
} glob_list;

/* The includes apply only to files, and keep all if there are none. */
bool filter_keeps(glob_list includes, glob_list excludes, const char *path, bool is_directory);
