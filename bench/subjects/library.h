/* Passes through the public header, with the subject's name as the backend. */
#pragma once

#include "subjects/subject.h"

/* By the subject's interface: a reader's batches, its one-record call, or a parallel job. */
pass_function library_pass;

/* Adds the rest of the started input to `found`. */
void read_batches(splitscan_reader *reader, bool hashes, answer *found, splitscan_error *error);
