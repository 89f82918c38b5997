/* Taking batches, joining them, and releasing them. */
#include "batch.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_SPARE_BATCHES 32

struct batch_store {
    pthread_mutex_t lock;
    batch_list spare; /* the latest first, as it is the likeliest to be in a cache */
    size_t spare_count;
    bool is_closed;
    pid_t process;
    atomic_size_t users; /* its batches, and the stream */
};

batch_store *store_new(splitscan_error *error) {
    batch_store *store = allocate(1, sizeof *store, error);
    if (store)
        *store = (batch_store){.lock = PTHREAD_MUTEX_INITIALIZER,
                               .spare = STAILQ_HEAD_INITIALIZER(store->spare),
                               .process = getpid(),
                               .users = 1};
    return store;
}

static void leave_store(batch_store *store) {
    if (--store->users == 0)
        free(store);
}

void store_close(batch_store *store) {
    batch_list spare = STAILQ_HEAD_INITIALIZER(spare);
    pthread_mutex_lock(&store->lock);
    store->is_closed = true;
    STAILQ_CONCAT(&spare, &store->spare);
    pthread_mutex_unlock(&store->lock);
    batches_release(&spare);
    leave_store(store);
}

static arrow_batch *take_spare(batch_store *store, const job_thread *thread) {
    pthread_mutex_lock(&store->lock);
    arrow_batch *batch;
    STAILQ_FOREACH(batch, &store->spare, link) {
        column_clear(&batch->paths, thread);
        column_clear(&batch->values, thread);
    }
    batch = STAILQ_FIRST(&store->spare);
    if (batch) {
        STAILQ_REMOVE_HEAD(&store->spare, link);
        store->spare_count--;
    }
    pthread_mutex_unlock(&store->lock);
    return batch;
}

arrow_batch *batch_take(batch_store *store, const job_thread *thread, splitscan_error *error) {
    arrow_batch *batch = take_spare(store, thread);
    if (batch)
        return batch;
    batch = allocate(1, sizeof *batch, error);
    if (batch) {
        batch->store = store;
        store->users++;
    }
    return batch;
}

static bool add_spare(batch_store *store, arrow_batch *batch) {
    pthread_mutex_lock(&store->lock);
    bool fits = !store->is_closed && store->spare_count < MAX_SPARE_BATCHES;
    if (fits) {
        STAILQ_INSERT_HEAD(&store->spare, batch, link);
        store->spare_count++;
    }
    pthread_mutex_unlock(&store->lock);
    return fits;
}

void batch_release(arrow_batch *batch) {
    batch_store *store = batch->store;
    /* After fork() the lock may be held by a thread that the child does not have. */
    if (store->process == getpid() && batch_size(batch) <= 2 * FULL_BATCH && add_spare(store, batch))
        return;
    column_free(&batch->paths);
    column_free(&batch->values);
    free(batch->offsets.data);
    free(batch);
    leave_store(store);
}

void batches_release(batch_list *batches) {
    for (arrow_batch *batch; (batch = STAILQ_FIRST(batches));) {
        STAILQ_REMOVE_HEAD(batches, link);
        batch_release(batch);
    }
}

/* Room for `count` more, or NULL. */
static uint64_t *reserve_offsets(arrow_batch *batch, size_t count, splitscan_error *error) {
    if (!buffer_reserve(&batch->offsets, (batch->values.count + count) * sizeof(uint64_t), error))
        return NULL;
    return (uint64_t *)batch->offsets.data + batch->values.count;
}

bool batch_add_offsets(arrow_batch *batch, const splitscan_batch *records, splitscan_error *error) {
    uint64_t *restrict offsets = reserve_offsets(batch, records->count, error);
    if (!offsets)
        return false;
    for (size_t i = 0; i < records->count; i++)
        offsets[i] = records->offset + records->starts[i];
    return true;
}

size_t batch_size(const arrow_batch *batch) {
    size_t offsets = batch->offsets.data ? batch->values.count * sizeof(uint64_t) : 0;
    return sizeof *batch + column_size(&batch->paths) + offsets + column_size(&batch->values);
}

bool batch_is_full(const arrow_batch *batch) {
    return batch_size(batch) >= FULL_BATCH || batch->values.span_count == MAX_SPANS;
}

bool batch_append(arrow_batch *batch, arrow_batch *other, splitscan_error *error) {
    if (other->offsets.data) {
        uint64_t *offsets = reserve_offsets(batch, other->values.count, error);
        if (!offsets)
            return false;
        memcpy(offsets, other->offsets.data, other->values.count * sizeof *offsets);
    }
    return column_append(&batch->paths, &other->paths, error) &&
           column_append(&batch->values, &other->values, error);
}
