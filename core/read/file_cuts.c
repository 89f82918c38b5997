/* Locks are taken from later cuts to earlier ones, so no two threads can wait for each other. */
#include "file_cuts.h"

#include <stdlib.h>

file_cut *cut_add(file_cut **latest, int64_t position) {
    file_cut *cut = malloc(sizeof *cut);
    if (!cut)
        return NULL;
    *cut = (file_cut){.earlier = *latest, .lock = PTHREAD_MUTEX_INITIALIZER, .place.position = position};
    return *latest = cut;
}

void cuts_free(file_cut *latest) {
    for (file_cut *earlier; latest; latest = earlier) {
        earlier = latest->earlier;
        pthread_mutex_destroy(&latest->lock);
        free(latest);
    }
}

static bool look_back(file_cut *cut, record_cutter *cutter, splitscan_error *error) {
    state_map map;
    int64_t from = cut->earlier ? cut->earlier->place.position : -UNBOUNDED;
    if (!cutter->format->map_states(cutter, from, cut->place.position, &map, error))
        return false;
    bool needs_earlier = cut->earlier && !is_one_state(&map);
    if (needs_earlier && !cut_find_state(cut->earlier, cutter, error))
        return false;
    cut->place.state = map.after[needs_earlier ? cut->earlier->place.state : 0];
    return true;
}

bool cut_find_state(file_cut *cut, record_cutter *cutter, splitscan_error *error) {
    pthread_mutex_lock(&cut->lock);
    bool is_known = cut->is_known = cut->is_known || look_back(cut, cutter, error);
    pthread_mutex_unlock(&cut->lock);
    return is_known;
}
