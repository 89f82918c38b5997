/* What the peers share. */
#pragma once

#include "subjects/subject.h"

typedef void peer_scan(const subject *self, const file_extent *file, answer *found);
/* Scans every file, and checks the answer. */
pass_outcome run_peer(subject *self, peer_scan *scan, splitscan_error *error);

/* What a peer's loop does for each record. Only data with CR LF pays for the test for CR. */
typedef struct {
    bool trims_cr;
    bool hashes;
} peer_work;

static inline peer_work peer_work_for(const workload *work) {
    return (peer_work){work->has_cr_lf, work->hashes_values};
}

static inline size_t without_cr(peer_work work, const char *line, size_t length) {
    return length - (work.trims_cr && length && line[length - 1] == '\r');
}

static inline void peer_add(answer *sums, peer_work work, const char *line, size_t length, uint64_t key) {
    length = without_cr(work, line, length);
    answer_add(sums, key, length);
    if (work.hashes)
        sums->digest += record_digest(line, length, key);
}
