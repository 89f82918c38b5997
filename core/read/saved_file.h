/* Telling on another machine that a file is the one that was planned. Its device, inode and times may all
 * differ there, so the content decides. */
#pragma once

#include "input.h"

/* For a planned file that is open at its planned length. `files` is the number that the plan listed. */
bool saved_file_describe(const byte_input *input, const char *path, size_t files, saved_facts *facts,
                         splitscan_error *error);

/* Fails unless the input, opened as `path` and cut to the planned length, is that file of a loaded plan. */
bool saved_file_check(const byte_input *input, const char *path, planned_file *planned,
                      splitscan_error *error);
