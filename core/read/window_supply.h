/* The windows of a shared text, on their way from its pipeline to its pieces. One thread at a time decodes,
 * while another may take what is ready. */
#pragma once

#include "pipeline.h"

typedef struct {
    atomic_bool is_decoding; /* whoever set it may use the next two */
    text_pipeline *pipeline;
    int64_t decoded;                     /* bytes of text that have been taken from the pipeline */
    _Atomic(const job_thread *) decoder; /* who did so last; NULL for plain text */
    _Atomic int64_t stored_end;          /* how far the input has been read */
    atomic_bool is_complete;             /* no window will be added, and `failure` is final */
    splitscan_error failure;

    pthread_mutex_t lock; /* guards the list */
    text_block *first;
    text_block *last;
    atomic_size_t ready; /* the memory of the list */
} window_supply;

/* The pipeline has `position` in view. */
void supply_start(window_supply *supply, text_pipeline *pipeline, int64_t position);
/* Frees what it holds. */
void supply_stop(window_supply *supply);

/* False if another thread is decoding. Otherwise supply_decode() must follow. */
static inline bool supply_try_decoding(window_supply *supply) {
    return !atomic_exchange(&supply->is_decoding, true);
}

/* Adds one window, or completes the supply. The caller must then wake whoever may wait in supply_take(). */
void supply_decode(window_supply *supply, const job_thread *thread);

/* Whether supply_take() would return at once. */
static inline bool supply_is_ready(const window_supply *supply) {
    return supply->ready || supply->is_complete;
}

/* The next window, which it decodes or waits for if need be. NULL after the last. For one thread at a time.
 */
text_block *supply_take(window_supply *supply, job_thread *thread);
