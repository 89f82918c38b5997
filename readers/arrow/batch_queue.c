/* The queue, under its lock. */
#include "batch_queue.h"

#include <time.h>

/* The producer waits once this much is queued, until half of it is gone. */
#define QUEUE_SIZE (6 * MIB)
#define PATIENCE_NANOSECONDS 10000000
#define SECOND 1000000000

void batch_queue_init(batch_queue *queue) {
    *queue = (batch_queue){.lock = PTHREAD_MUTEX_INITIALIZER,
                           .has_room = PTHREAD_COND_INITIALIZER,
                           .batches = STAILQ_HEAD_INITIALIZER(queue->batches)};
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&queue->has_enough, &attributes);
    pthread_condattr_destroy(&attributes);
}

void batch_queue_destroy(batch_queue *queue) {
    batches_release(&queue->batches);
    pthread_cond_destroy(&queue->has_enough);
    pthread_cond_destroy(&queue->has_room);
    pthread_mutex_destroy(&queue->lock);
}

bool batch_queue_put(batch_queue *queue, batch_list *batches) {
    pthread_mutex_lock(&queue->lock);
    while (queue->size >= QUEUE_SIZE && !queue->is_abandoned)
        pthread_cond_wait(&queue->has_room, &queue->lock);
    const arrow_batch *batch;
    STAILQ_FOREACH(batch, batches, link)
    queue->size += batch_size(batch);
    STAILQ_CONCAT(&queue->batches, batches);
    bool is_enough = queue->size >= SMALL_BATCH;
    pthread_mutex_unlock(&queue->lock);
    if (is_enough)
        pthread_cond_signal(&queue->has_enough);
    return !queue->is_abandoned;
}

void batch_queue_end(batch_queue *queue, const splitscan_error *outcome) {
    pthread_mutex_lock(&queue->lock);
    queue->outcome = *outcome;
    queue->has_ended = true;
    pthread_mutex_unlock(&queue->lock);
    pthread_cond_signal(&queue->has_enough);
}

static void wait_for_enough(batch_queue *queue) {
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_sec += (deadline.tv_nsec + PATIENCE_NANOSECONDS) / SECOND;
    deadline.tv_nsec = (deadline.tv_nsec + PATIENCE_NANOSECONDS) % SECOND;
    while (queue->size < SMALL_BATCH && !queue->has_ended)
        if (pthread_cond_timedwait(&queue->has_enough, &queue->lock, &deadline) != 0)
            return;
}

bool batch_queue_take(batch_queue *queue, batch_list *batches) {
    pthread_mutex_lock(&queue->lock);
    wait_for_enough(queue);
    bool goes_on = !queue->has_ended || queue->size > 0;
    size_t size = 0;
    size_t spans = 0;
    for (arrow_batch *next; size < SMALL_BATCH && (next = STAILQ_FIRST(&queue->batches));) {
        spans += next->values.span_count;
        if (size > 0 && (size + batch_size(next) > FULL_BATCH || spans > MAX_SPANS))
            break;
        size += batch_size(next);
        STAILQ_REMOVE_HEAD(&queue->batches, link);
        STAILQ_INSERT_TAIL(batches, next, link);
    }
    queue->size -= size;
    bool has_room = queue->size <= QUEUE_SIZE / 2;
    pthread_mutex_unlock(&queue->lock);
    if (has_room)
        pthread_cond_signal(&queue->has_room);
    return goes_on;
}

void batch_queue_abandon(batch_queue *queue) {
    pthread_mutex_lock(&queue->lock);
    queue->is_abandoned = true;
    pthread_mutex_unlock(&queue->lock);
    pthread_cond_signal(&queue->has_room);
}
