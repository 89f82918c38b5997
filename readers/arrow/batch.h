/* The columns of one Arrow batch, and the store of released batches. Their memory is used again, since fresh
 * pages cost more than the scan. */
#pragma once

#include "view_column.h"

/* A batch takes records until it has the larger size. One below the smaller size is joined by those after it.
 */
#define FULL_BATCH (3 * MIB / 2)
#define SMALL_BATCH (3 * MIB / 4)

typedef struct batch_store batch_store;

typedef struct arrow_batch {
    view_column paths;
    buffer offsets; /* int64_t */
    view_column values;
    batch_store *store;
    STAILQ_ENTRY(arrow_batch) link;
} arrow_batch;

typedef STAILQ_HEAD(, arrow_batch) batch_list;

batch_store *store_new(splitscan_error *error);
/* No more batches will be taken. The store lasts until the last one is released. */
void store_close(batch_store *store);

/* An empty batch. The blocks of all released ones go to this thread's pool. */
arrow_batch *batch_take(batch_store *store, const job_thread *thread, splitscan_error *error);
/* On any thread. */
void batch_release(arrow_batch *batch);
void batches_release(batch_list *batches);

/* Call it before those records are added to the values. */
bool batch_add_offsets(arrow_batch *batch, const splitscan_batch *records, splitscan_error *error);

/* In bytes. */
size_t batch_size(const arrow_batch *batch);
bool batch_is_full(const arrow_batch *batch);
/* Moves the rows of `other` to the end of the batch. */
bool batch_append(arrow_batch *batch, arrow_batch *other, splitscan_error *error);
