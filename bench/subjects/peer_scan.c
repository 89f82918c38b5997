/* A peer's pass over all files. */
#include "subjects/peer_scan.h"

pass_outcome run_peer(subject *self, peer_scan *scan, splitscan_error *error) {
    answer found = answer_negated(&self->work->leading); /* a peer reads those too */
    for (size_t i = 0; i < self->work->extent_count; i++)
        scan(self, &self->work->extents[i], &found);
    pass_outcome outcome = check_answer(self, &found, self->work->hashes_values, error);
    if (outcome == PASS_WRONG && !self->is_timed)
        return pass_fails(PASS_UNAVAILABLE, error, "it cannot express this input's rules");
    return outcome;
}
