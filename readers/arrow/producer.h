/* The job that fills a queue with a plan's records. */
#pragma once

#include "batch_queue.h"

typedef struct {
    const splitscan_plan *plan;
    splitscan_options options;
    unsigned flags;
    batch_store *store;
    batch_queue queue;

    bool may_cut_characters; /* a value may end inside a character of valid text */
    splitscan_error failure; /* of a callback */
} batch_producer;

/* Runs the job and ends the queue. It is a thread's start routine. */
void *produce_batches(void *producer);
