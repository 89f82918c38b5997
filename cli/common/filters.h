/* The patterns of --include and --exclude. */
#pragma once

#include "memory.h"

/* Adds a glob for each alternative of the pattern. */
void add_filter(text_list *globs, const char *pattern);
