/* Finding the paths that a glob matches. */
#pragma once

#include "entries.h"

bool has_glob_characters(const char *name);

/* Adds the matches to `inputs`, sorted, each once. A directory that cannot be read is an error, and sets
 * *has_failed if the listing goes on. */
bool glob_add_matches(listed_entry *inputs, const char *pattern, const splitscan_options *options,
                      bool *has_failed, splitscan_error *error);
