/* What a workload's files hold, and so the answer that every pass must give. */
#pragma once

#include "workload/workload.h"

#define PLAINEST_BACKEND "read+scalar"

/* Ends the program on failure. */
splitscan_reader *plainest_reader_new(const splitscan_options *options);
/* Reads a started reader to its end or its failure. Returns the bytes of text up to the last record's end. */
uint64_t add_plainest_records(splitscan_reader *reader, const splitscan_options *options, answer *sums,
                              splitscan_error *error);

/* Sets what the start of each file tells: its `decoding`, and `leading`. This brings those starts into the
 * page cache. */
void workload_examine(workload *work);
/* NULL if every extent is plain text. */
const file_extent *first_decoded_extent(const workload *work);

/* Examines it, and with the reference reader finds `expected`, `bytes` and `has_cr_lf`. */
void workload_solve(workload *work);

/* For a pass that went wrong. Ends the program if the cause is that the user's files no longer hold what was
 * solved. */
void die_if_rewritten(const workload *work);
