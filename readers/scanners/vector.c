/* Each slice is scanned the way that would have been best for the one before. A wrong guess costs time and
 * never changes the result. */
#include "vector.h"

#include "candidates.h"

#include <string.h>

/* After a wrong guess or a flood of false candidates, the safe way is used for up to this many slices. */
#define MOST_SAFE_SLICES 64
#define ANCHOR_SAMPLE (2 * KIB)

typedef struct {
    hit_density density;
    unsigned density_hold; /* slices to go before the density may fall */
    unsigned safe_slices;  /* slices to go in the safe way */
    unsigned next_safe_slices;
    hit_rule line_guess;
    size_t anchor[MAX_PROBES]; /* which bytes of the delimiter the probes look for */
    unsigned anchor_hold;      /* slices to go before they may be chosen again */
} vector_state;

/* Prefers rare bytes, then different bytes, then bytes far apart, since neighbours tend to occur together. */
static void choose_anchors(vector_state *state, const record_delimiter *delimiter, const uint8_t *sample,
                           size_t size) {
    size_t frequency[256] = {0};
    for (size_t i = 0; i < size; i++)
        frequency[sample[i]]++;
    for (size_t k = 0; k < MAX_PROBES; k++) {
        size_t best_cost = SIZE_MAX;
        for (size_t i = 0; i < delimiter->length; i++) {
            size_t distance = SPLITSCAN_MAX_DELIMITER;
            size_t repeats = 0;
            for (size_t earlier = 0; earlier < k; earlier++) {
                distance = MIN(distance, MAX(i, state->anchor[earlier]) - MIN(i, state->anchor[earlier]));
                repeats += delimiter->bytes[state->anchor[earlier]] == delimiter->bytes[i];
            }
            size_t cost = (frequency[delimiter->bytes[i]] + 1) * (1 + repeats) * 2 * SPLITSCAN_MAX_DELIMITER;
            cost = distance ? cost - distance : SIZE_MAX - 1;
            if (cost < best_cost) {
                best_cost = cost;
                state->anchor[k] = i;
            }
        }
    }
}

void *vector_create(const record_delimiter *delimiter, splitscan_error *error) {
    vector_state *state = allocate(1, sizeof *state, error);
    if (!state)
        return NULL;
    *state = (vector_state){.density = DENSITY_DENSE, .line_guess = FIND_LF};
    choose_anchors(state, delimiter, NULL, 0);
    return state;
}

static void adapt_density(vector_state *state, const kernel_pass *pass, size_t hits, size_t length) {
    if (length < 8 * GROUP_SIZE)
        return;
    /* Bytes for each record at which one loop overtakes the next, tuned with AVX2 on a Zen 3. */
    hit_density density = hits * 1024 <= length ? DENSITY_RARE
                          : hits * 52 <= length ? DENSITY_SPARSE
                          : hits * 11 <= length ? DENSITY_DENSE
                                                : DENSITY_PACKED;
    /* The mean hides bursts of short records; overflows show them. */
    if (pass->overflows * 6 * GROUP_SIZE > length && state->density < DENSITY_PACKED) {
        state->density = MAX(density, state->density + 1);
        state->density_hold = 16;
    } else if (density >= state->density || state->density_hold == 0) {
        state->density = density;
    } else {
        state->density_hold--;
    }
}

/* The positions after the last whole group are scanned in a copy, padded with bytes that hit nothing. */
static void run_tail(vector_kernel *kernel, kernel_pass *pass, const text_slice *slice, size_t probes) {
    uint8_t padded[MAX_PROBES][GROUP_SIZE];
    size_t done = pass->length;
    for (size_t k = 0; k < probes; k++) {
        size_t readable = (size_t)(slice->data + slice->length - (pass->text[k] + done));
        memset(padded[k], ~pass->byte[k], GROUP_SIZE);
        memcpy(padded[k], pass->text[k] + done, MIN(slice->limit - done, readable));
        pass->text[k] = padded[k];
    }
    pass->bias += (uint32_t)done;
    pass->length = GROUP_SIZE;
    kernel(pass);
}

/* Returns the number of hits. `reach` is how far past a position its probes read. */
static size_t run(vector_kernel *kernel, vector_state *state, kernel_pass *pass, const text_slice *slice,
                  size_t probes, size_t reach) {
    pass->density = state->density;
    pass->out = slice->ends;
    pass->length = MIN(slice->limit, slice->length - reach) / GROUP_SIZE * GROUP_SIZE;
    if (pass->length)
        kernel(pass);
    if (pass->length < slice->limit)
        run_tail(kernel, pass, slice, probes);
    size_t hits = (size_t)(pass->out - slice->ends);
    adapt_density(state, pass, hits, slice->limit);
    return hits;
}

static void use_safe_way(vector_state *state) {
    state->safe_slices = state->next_safe_slices;
    state->next_safe_slices = MIN(2 * state->next_safe_slices + 1, MOST_SAFE_SLICES);
}

static scan_result scan_lines_by(vector_kernel *kernel, vector_state *state, const text_slice *slice,
                                 hit_rule rule) {
    uint32_t width = rule == FIND_CR_LF ? 2 : 1;
    size_t reach = rule != FIND_LF;
    kernel_pass pass = {.rule = rule,
                        .text = {slice->data, slice->data + 1},
                        .byte = {'\n', '\n'},
                        .bias = slice->base + width};
    size_t count = run(kernel, state, &pass, slice, 1 + reach, reach);
    /* The kernel sees each LF from the byte before it, so not the very first. */
    bool is_wrong = pass.guess_was_wrong || (rule == FIND_CR_LF && slice->data[0] == '\n');
    return (scan_result){.count = count, .width = is_wrong || rule == FIND_LINE_END ? 0 : width};
}

/* Most files use LF alone or CR LF alone. Guessing that spares finding each terminator's width. */
static scan_result scan_lines(vector_kernel *kernel, vector_state *state, const text_slice *slice) {
    if (state->safe_slices) {
        state->safe_slices--;
    } else {
        scan_result result = scan_lines_by(kernel, state, slice, state->line_guess);
        if (result.width) {
            state->next_safe_slices -= state->next_safe_slices > 0;
            return result;
        }
        use_safe_way(state);
    }
    scan_result result = scan_lines_by(kernel, state, slice, FIND_LINE_END);
    if (starts_cr_lf(slice, slice->limit - 1))
        slice->ends[result.count++] = slice->base + (uint32_t)slice->limit + 1;
    if (result.count) {
        size_t end = slice->ends[result.count - 1] - slice->base;
        state->line_guess = end >= 2 && memcmp(slice->data + end - 2, "\r\n", 2) == 0 ? FIND_CR_LF : FIND_LF;
    }
    return result;
}

/* A fourth probe proves a delimiter of four bytes. That pays unless there is seldom a candidate to confirm.
 */
static size_t count_probes(const vector_state *state, const record_delimiter *delimiter) {
    if (delimiter->length == 1)
        return 1;
    return delimiter->length == 4 && state->density != DENSITY_RARE ? 4 : 3;
}

/* Probes for some bytes of the delimiter, which for a short one are all of it. */
static size_t scan_delimiter(vector_kernel *kernel, vector_state *state, const record_delimiter *delimiter,
                             const text_slice *slice) {
    if (state->safe_slices) {
        state->safe_slices--;
        return search_delimiter(delimiter, slice);
    }
    size_t probes = count_probes(state, delimiter);
    kernel_pass pass = {.rule = probes == 1   ? FIND_BYTE
                                : probes == 3 ? FIND_THREE_BYTES
                                              : FIND_FOUR_BYTES,
                        .bias = slice->base + (uint32_t)delimiter->length};
    for (size_t k = 0; k < probes; k++) {
        pass.text[k] = slice->data + state->anchor[k];
        pass.byte[k] = delimiter->bytes[state->anchor[k]];
    }
    size_t candidates = run(kernel, state, &pass, slice, probes, delimiter->length - 1);
    size_t count = candidates;
    bool certain = delimiter->length <= probes;
    bool confirmed = confirm_candidates(delimiter, slice, certain, &count);
    if (!confirmed)
        count = search_delimiter(delimiter, slice);
    size_t wasted = certain ? 0 : candidates - count;
    if (!confirmed || wasted > slice->limit / 3)
        use_safe_way(state);
    if (state->anchor_hold) {
        state->anchor_hold--;
    } else if (wasted > 4 + count / 16) {
        choose_anchors(state, delimiter, slice->data, MIN(slice->limit, ANCHOR_SAMPLE));
        state->anchor_hold = MOST_SAFE_SLICES;
    }
    return count;
}

scan_result vector_scan(vector_kernel *kernel, void *state, const record_delimiter *delimiter,
                        const text_slice *slice) {
    if (!delimiter->length)
        return scan_lines(kernel, state, slice);
    return (scan_result){.count = scan_delimiter(kernel, state, delimiter, slice)};
}
