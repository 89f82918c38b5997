/* Bare Hyperscan over a mapping. Its pattern is compiled outside the timed region. */
#include "subjects/peer_hyperscan.h"

#include "common/memory.h"
#include "subjects/peer_scan.h"
#include "system/files.h"

#include <hs.h>
#include <stdlib.h>

#define LONGEST_SCAN ((size_t)1 << 30) /* Hyperscan's lengths have 32 bits */

typedef struct {
    hs_database_t *database;
    hs_scratch_t *scratch;
} compiled_pattern;

typedef struct {
    answer sums;
    const char *text;
    size_t scan_start;
    size_t record_start;
    size_t width;
    peer_work work;
} match_state;

static int on_match(unsigned id, unsigned long long from, unsigned long long to, unsigned flags,
                    void *context) {
    (void)id, (void)from, (void)flags;
    match_state *state = context;
    size_t start = state->record_start;
    size_t hit = state->scan_start + to - state->width;
    if (hit >= start) {
        peer_add(&state->sums, state->work, state->text + start, hit - start, start);
        state->record_start = hit + state->width;
    }
    return 0;
}

static void scan(const subject *self, const file_extent *file, answer *found) {
    const compiled_pattern *pattern = self->state;
    match_state state = {*found, map_file(file->path, file->length), .work = peer_work_for(self->work),
                         .width = MAX(self->work->options.delimiter_length, 1)};
    for (; state.scan_start < file->length; state.scan_start += LONGEST_SCAN) {
        size_t length = MIN(file->length - state.scan_start, LONGEST_SCAN + state.width - 1);
        hs_scan(pattern->database, state.text + state.scan_start, (unsigned)length, 0, pattern->scratch,
                on_match, &state);
    }
    size_t rest = file->length - state.record_start;
    if (rest)
        peer_add(&state.sums, state.work, state.text + state.record_start, rest, state.record_start);
    unmap_file(state.text, file->length);
    *found = state.sums;
}

static pass_outcome pass(subject *self, bool thorough, splitscan_error *error) {
    (void)thorough;
    if (!((compiled_pattern *)self->state)->scratch)
        return pass_fails(PASS_UNAVAILABLE, error,
                          "Hyperscan cannot run here, or cannot compile the delimiter");
    return run_peer(self, scan, error);
}

static void release(void *state) {
    compiled_pattern *pattern = state;
    hs_free_scratch(pattern->scratch);
    hs_free_database(pattern->database);
    free(pattern);
}

void add_hyperscan_peer(subject_list *list, const subject *model) {
    const splitscan_options *options = &model->work->options;
    compiled_pattern *pattern = checked(calloc(1, sizeof *pattern));
    hs_compile_error_t *failure = NULL;
    if (hs_valid_platform() == HS_SUCCESS &&
        hs_compile_lit(options->delimiter ? options->delimiter : "\n", 0, MAX(options->delimiter_length, 1),
                       HS_MODE_BLOCK, NULL, &pattern->database, &failure) == HS_SUCCESS)
        hs_alloc_scratch(pattern->database, &pattern->scratch);
    hs_free_compile_error(failure);
    subject *added = subject_add(list, model, PEER_PREFIX "hyperscan", pass);
    added->state = pattern;
    added->release = release;
}
