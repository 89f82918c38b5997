/* The batches that wait for the consumer, in plan order, and how the job ended. */
#pragma once

#include "batch.h"

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t has_enough;
    pthread_cond_t has_room;
    batch_list batches;
    size_t size; /* of those, in bytes */
    bool has_ended;
    splitscan_error outcome; /* once it has ended */
    atomic_bool is_abandoned;
} batch_queue;

void batch_queue_init(batch_queue *queue);
void batch_queue_destroy(batch_queue *queue);

/* For the producer. Waits for room, and then moves all of the list in. False if the queue is abandoned. */
bool batch_queue_put(batch_queue *queue, batch_list *batches);
void batch_queue_end(batch_queue *queue, const splitscan_error *outcome);

/* For the consumer. Waits up to 10 ms for enough to make one batch, and moves that, or what there is, to the
 * list. False if the queue has ended and is empty. */
bool batch_queue_take(batch_queue *queue, batch_list *batches);
void batch_queue_abandon(batch_queue *queue);
