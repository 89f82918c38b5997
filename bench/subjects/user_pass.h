/* What the passes of users' readers and commands share. */
#pragma once

#include "subjects/subject.h"

/* Of text in one of the workload's files, or more than that. */
static inline uint64_t text_size_of(const workload *work, const file_extent *file) {
    return file->decoding ? work->bytes : file->length;
}

/* Passes the outcome on. Where it is not PASS_RIGHT, it looks for a cause in the input: a file that has
 * grown is no fault of the program, and a compressed one is worth a word. */
pass_outcome explain_outcome(const workload *work, pass_outcome outcome, splitscan_error *error);

/* For a program that is not told what the records are, and may or may not know. A wrong first pass only
 * leaves it out. */
pass_outcome excuse_untold(const subject *self, pass_outcome outcome, splitscan_error *error);
