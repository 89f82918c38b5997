/* Each worker makes batches of its task's records, and queues them when its turn has come. */
#include "producer.h"

#include "job/job.h"
#include "splitscan_arrow.h"
#include "support/escape.h"
#include "utf8.h"

#include <inttypes.h>

/* Enough for a whole task of short records, so that a worker seldom waits for its turn in mid-task. */
#define MAX_WAITING_BATCHES 8
/* A window that fills less of its block than this share is copied, so that it does not hold on to the rest.
 */
#define LEAST_SHARE 4

typedef struct {
    batch_list batches; /* not queued yet */
    size_t batch_count;
    arrow_batch *open; /* the last of those, unless it is full */
    splitscan_error error;
} worker_state;

static job_thread *thread_of(const splitscan_worker *worker) {
    return reader_thread(worker_reader(worker));
}

static bool queue_batches(splitscan_worker *worker) {
    batch_producer *producer = worker->context;
    worker_state *state = worker->state;
    if (state->batch_count == 0)
        return true;
    if (!splitscan_wait_turn(worker))
        return false;
    /* A file that has changed may have given zeros. It fails next. */
    if (!splitscan_confirm(worker))
        batches_release(&state->batches);
    state->batch_count = 0;
    state->open = NULL;
    return batch_queue_put(&producer->queue, &state->batches);
}

static bool close_batch(splitscan_worker *worker) {
    worker_state *state = worker->state;
    state->open = NULL;
    return (state->batch_count < MAX_WAITING_BATCHES && !thread_of(worker)->is_earliest) ||
           queue_batches(worker);
}

static bool open_batch(splitscan_worker *worker) {
    const batch_producer *producer = worker->context;
    worker_state *state = worker->state;
    state->open = batch_take(producer->store, thread_of(worker), &state->error);
    if (!state->open)
        return false;
    if (state->batch_count++ == 0)
        STAILQ_INIT(&state->batches);
    STAILQ_INSERT_TAIL(&state->batches, state->open, link);
    return true;
}

/* The block that holds the records, if it is worth keeping. */
static text_block *block_of(const splitscan_worker *worker, const splitscan_batch *records) {
    const byte_window *window = reader_window(worker_reader(worker));
    splitscan_record extent = records_extent(records);
    uintptr_t start = (uintptr_t)extent.data - (uintptr_t)window->data;
    bool is_inside = window->block && start < window->length && extent.length <= window->length - start;
    return is_inside && window->length >= window->block->memory.capacity / LEAST_SHARE ? window->block : NULL;
}

static bool add_paths(arrow_batch *batch, const splitscan_batch *records, splitscan_error *error) {
    char path[ESCAPED_SIZE(PATH_MAX)];
    return column_repeat(&batch->paths, utf8_escape(path, sizeof path, records->path), records->count, error);
}

static bool add_records(splitscan_worker *worker, const splitscan_batch *records) {
    unsigned flags = ((const batch_producer *)worker->context)->flags;
    worker_state *state = worker->state;
    splitscan_error *error = &state->error;
    /* A view's offset has 31 bits, so a long record starts a batch. */
    if (state->open && records_extent(records).length >= FULL_BATCH && !close_batch(worker))
        return false;
    return (state->open || open_batch(worker)) &&
           (!(flags & SPLITSCAN_ARROW_PATH) || add_paths(state->open, records, error)) &&
           (!(flags & SPLITSCAN_ARROW_OFFSET) || batch_add_offsets(state->open, records, error)) &&
           column_add(&state->open->values, records, block_of(worker, records), error) &&
           (!batch_is_full(state->open) || close_batch(worker));
}

/* Halves the records until a long one is alone. */
static bool add_in_parts(splitscan_worker *worker, splitscan_batch records) {
    if (records.count == 1 || records_extent(&records).length < FULL_BATCH)
        return add_records(worker, &records);
    splitscan_batch later = records;
    records.count /= 2;
    later.count -= records.count;
    later.starts += records.count;
    later.ends += records.count;
    return add_in_parts(worker, records) && add_in_parts(worker, later);
}

static bool continues_character(char byte) {
    return (byte & 0xc0) == 0x80;
}

/* For records in valid text. */
static bool cuts_character(const splitscan_batch *records) {
    bool cuts = false;
    uint32_t last = records->ends[records->count - 1] - records->trim;
    for (size_t i = 0; i < records->count; i++) {
        uint32_t start = records->starts[i], end = records->ends[i] - records->trim;
        cuts |= start < end && (continues_character(records->data[start]) ||
                                (end < last && continues_character(records->data[end])));
    }
    return cuts;
}

/* Only values count, but one call on them and all between them mostly settles it. */
static bool check_utf8(const batch_producer *producer, const splitscan_batch *records,
                       splitscan_error *error) {
    splitscan_record extent = records_extent(records);
    if (utf8_is_valid(extent.data, extent.length) &&
        !(producer->may_cut_characters && cuts_character(records)))
        return true;
    for (size_t i = 0; i < records->count; i++) {
        splitscan_record record = splitscan_batch_record(records, i);
        if (!utf8_is_valid(record.data, record.length))
            return FAIL_WITH_REMEDY(error, DATA, BINARY,
                                    "%s: the record at offset %" PRIu64
                                    " is not valid UTF-8: read it as binary, or name the file's encoding",
                                    records->path, record.offset);
    }
    return true;
}

/* In its turn, so that the plan's first failure is the one reported. If the file has changed, that is the
 * true cause, and the worker goes on to meet it. */
static bool report_failure(splitscan_worker *worker) {
    if (!splitscan_wait_turn(worker))
        return false;
    if (!splitscan_confirm(worker))
        return true;
    ((batch_producer *)worker->context)->failure = ((worker_state *)worker->state)->error;
    return false;
}

static bool on_batch(splitscan_worker *worker, const splitscan_batch *records) {
    const batch_producer *producer = worker->context;
    splitscan_error *error = &((worker_state *)worker->state)->error;
    if (!(producer->flags & SPLITSCAN_ARROW_BINARY) && !check_utf8(producer, records, error))
        return queue_batches(worker) && report_failure(worker);
    if (!add_in_parts(worker, *records))
        return error->status && report_failure(worker);
    return !records->is_live || queue_batches(worker);
}

static void on_worker_end(splitscan_worker *worker) {
    batches_release(&((worker_state *)worker->state)->batches);
}

static bool is_abandoned(void *context) {
    return ((batch_producer *)context)->queue.is_abandoned;
}

void *produce_batches(void *context) {
    batch_producer *producer = context;
    splitscan_options options = producer->options;
    options.never_map = true;
    options.is_cancelled = is_abandoned;
    options.context = producer;
    producer->may_cut_characters =
        !(producer->flags & SPLITSCAN_ARROW_BINARY) &&
        (options.record_length ||
         (options.delimiter && !utf8_is_valid(options.delimiter, options.delimiter_length)));
    splitscan_job job = {.context = producer,
                         .state_size = sizeof(worker_state),
                         .on_batch = on_batch,
                         .on_task_end = queue_batches,
                         .on_worker_end = on_worker_end,
                         .ordered = true};
    splitscan_error error;
    splitscan_run(producer->plan, &job, &options, NULL, &error);
    batch_queue_end(&producer->queue, producer->failure.status ? &producer->failure : &error);
    return NULL;
}
