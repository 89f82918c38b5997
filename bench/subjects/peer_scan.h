/* What the peers share. */
#pragma once

#include "subjects/subject.h"

typedef void peer_scan(const subject *self, const file_extent *file, answer *found);
/* Scans every file, and checks the answer. */
pass_outcome run_peer(subject *self, peer_scan *scan, bool thorough, splitscan_error *error);

/* The length of a line that a peer has cut at LF. Only data with CR LF pays for the test. */
static inline size_t without_cr(const char *line, size_t length, bool has_cr_lf) {
    return length - (has_cr_lf && length && line[length - 1] == '\r');
}
