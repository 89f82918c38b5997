/* The places where a job has cut a file into tasks, with the record format's state at each.
 *
 * A task looks back no further than the cut before its own. If that does not tell, it takes the state at that
 * cut, which the task there has found or is finding. So all the looks together read the file at most once,
 * and they run side by side. */
#pragma once

#include "records/format.h"

#include <pthread.h>

typedef struct file_cut file_cut;
struct file_cut {
    file_cut *earlier;    /* or NULL */
    pthread_mutex_t lock; /* held while the state is being found */
    bool is_known;
    scan_place place;
};

/* Adds one after `*latest`. NULL without memory, and the task then looks back alone. */
file_cut *cut_add(file_cut **latest, int64_t position);
void cuts_free(file_cut *latest);

/* For a format that has map_states(). Afterwards the cut's place may be read. */
bool cut_find_state(file_cut *cut, record_cutter *cutter, splitscan_error *error);
