/* A pass through a reader, an iterator or a job. */
#include "subjects/library.h"

#include "workload/solve.h"

#include <stdlib.h>
#include <string.h>

static void take_batch(answer *found, const splitscan_batch *batch) {
    answer sums = *found;
    for (size_t i = 0; i < batch->count; i++) {
        splitscan_record record = splitscan_batch_record(batch, i);
        answer_add(&sums, record.offset, record.length);
    }
    *found = sums;
}

static void hash_batch(answer *found, const splitscan_batch *batch) {
    for (size_t i = 0; i < batch->count; i++)
        answer_add_thoroughly(found, splitscan_batch_record(batch, i));
}

void read_batches(splitscan_reader *reader, bool hashes, answer *found, splitscan_error *error) {
    for (const splitscan_batch *batch = splitscan_read(reader, error); batch;
         batch = splitscan_read(reader, error))
        (hashes ? hash_batch : take_batch)(found, batch);
}

static void read_records(splitscan_reader *reader, bool hashes, answer *found, splitscan_error *error) {
    splitscan_iterator records = splitscan_iterate(reader, error);
    splitscan_record record;
    if (hashes) {
        while (splitscan_next(&records, &record))
            answer_add_thoroughly(found, record);
        return;
    }
    answer sums = *found;
    while (splitscan_next(&records, &record))
        answer_add(&sums, record.offset, record.length);
    *found = sums;
}

/* Plain files are read split by split when the pass is thorough, which puts the rules of ownership to the
 * test. */
static void pass_with_reader(const subject *self, const splitscan_options *options, bool thorough,
                             answer *found, splitscan_error *error) {
    const workload *work = self->work;
    const splitscan_plan *plan = thorough && !first_decoded_extent(work) ? work->plan : work->whole_files;
    size_t splits = splitscan_plan_split_count(plan);
    splitscan_reader *reader = splitscan_reader_new(options, error);
    for (size_t i = 0; error->status == SPLITSCAN_OK && i < splits; i++) {
        if (splitscan_start_split(reader, plan, i, error) == SPLITSCAN_OK)
            (self->interface == INTERFACE_RECORD ? read_records : read_batches)(
                reader, thorough || work->hashes_values, found, error);
    }
    splitscan_close(reader);
}

typedef struct {
    answer *found;
    bool hashes;
} job_context;

static bool on_batch(splitscan_worker *worker, const splitscan_batch *batch) {
    const job_context *context = worker->context;
    (context->hashes ? hash_batch : take_batch)(worker->state, batch);
    return true;
}

static void on_worker_end(splitscan_worker *worker) {
    answer_merge(((job_context *)worker->context)->found, worker->state);
}

/* Where the data ends anywhere else than at the sample's cut, the answer comes out wrong. */
static bool is_cut_of_sample(splitscan_worker *worker, const splitscan_error *error) {
    (void)worker;
    return error->status == SPLITSCAN_ERROR_DATA;
}

static void pass_with_job(const workload *work, const splitscan_options *options, bool thorough,
                          answer *found, splitscan_error *error) {
    splitscan_job job = {.context = &(job_context){found, thorough || work->hashes_values},
                         .state_size = sizeof(answer),
                         .on_batch = on_batch,
                         .on_worker_end = on_worker_end,
                         .on_failure = work->is_sample ? is_cut_of_sample : NULL};
    splitscan_run(work->plan, &job, options, NULL, error);
}

pass_outcome library_pass(subject *self, bool thorough, splitscan_error *error) {
    splitscan_options options = self->work->options;
    options.backend = self->name;
    options.threads = self->threads;
    answer found = {0};
    if (self->interface == INTERFACE_JOB)
        pass_with_job(self->work, &options, thorough, &found, error);
    else
        pass_with_reader(self, &options, thorough, &found, error);
    if (error->status != SPLITSCAN_OK)
        return error->status == SPLITSCAN_ERROR_UNAVAILABLE ? PASS_UNAVAILABLE : PASS_FAILED;
    return check_answer(self, &found, thorough || self->work->hashes_values, error);
}
