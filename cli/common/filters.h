/* The patterns of --include and --exclude. */
#pragma once

#include "memory.h"

#include <stdbool.h>

/* Adds a glob for each alternative of the pattern. */
void add_filter(text_list *globs, const char *pattern);
bool matches_any(const text_list *globs, const char *path);
