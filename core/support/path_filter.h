/* The patterns that include or exclude paths. The programs and the Python module use this. */
#pragma once

#include "braces.h"

#include <stdbool.h>

/* Adds the globs that a pattern stands for. */
braces_outcome filter_expand(const char *pattern, alternative_list *globs);
bool filter_matches(const char *const *globs, size_t count, const char *path);
