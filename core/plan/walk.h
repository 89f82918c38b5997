/* Walking directory trees on several threads. */
#pragma once

#include "entries.h"

/* Examines the children of `inputs`, lists the directories among them and so on down, and marks what is left
 * out. */
bool walk(listed_entry *inputs, const splitscan_options *options, splitscan_error *error);
