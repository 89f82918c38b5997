/* Parallel jobs: starting the workers, and running the caller's callbacks on what they read. */
#include "job.h"

#include "plugin/options.h"
#include "schedule.h"

#include <stdlib.h>
#include <string.h>

/* A step scans at most 16 KiB, so this is every few megabytes. */
#define STEPS_PER_REPORT 256
#define SMALLEST_DEFAULT_BUDGET (128 * MIB)
#define DEFAULT_BUDGET_PER_THREAD (8 * MIB)
#define CACHE_LINE ((size_t)128)

typedef struct job_run job_run;

typedef struct {
    splitscan_worker public; /* first, so that callbacks lead back here */
    job_run *run;
    pthread_t thread;
    worker_action *action;
    splitscan_reader *reader;    /* in use: its own, or that of a stream that could not be shared */
    splitscan_progress reported; /* of that reader */
} job_worker;

struct job_run {
    const splitscan_job *job;
    splitscan_options options;
    job_worker *workers;
    job_schedule schedule;
    work_queue queue;
    memory_budget budget;
    block_pool pool;

    pthread_mutex_t progress_lock;
    splitscan_progress progress;
};

static job_thread *thread_of(const job_worker *worker) {
    return reader_thread(worker->action->reader);
}

splitscan_reader *worker_reader(const splitscan_worker *worker) {
    return ((const job_worker *)worker)->reader;
}

static bool report_progress(job_worker *worker) {
    job_run *run = worker->run;
    splitscan_progress now = splitscan_reader_progress(worker->reader);
    pthread_mutex_lock(&run->progress_lock);
    run->progress.bytes_done += now.bytes_done - worker->reported.bytes_done;
    run->progress.skipped += now.skipped - worker->reported.skipped;
    bool go_on = !run->job->on_progress || run->job->on_progress(run->job->context, &run->progress);
    pthread_mutex_unlock(&run->progress_lock);
    worker->reported = now;
    return go_on;
}

static bool has_turn_or_must_stop(void *context) {
    const job_worker *worker = context;
    return thread_of(worker)->is_earliest || thread_of(worker)->must_stop;
}

bool splitscan_wait_turn(splitscan_worker *public) {
    job_worker *worker = (job_worker *)public;
    if (!has_turn_or_must_stop(worker))
        queue_work_until(&thread_of(worker)->member, has_turn_or_must_stop, worker);
    return !thread_of(worker)->must_stop;
}

static bool deliver_header(job_worker *worker) {
    const char *path;
    const splitscan_record *header = reader_take_header(worker->reader, &path);
    return !header || worker->run->job->on_header(&worker->public, path, header);
}

/* False if a callback cancelled the job, or it was stopped. It goes by steps, not by batches, so that it also
 * reports and stops while records are skipped. */
static bool deliver_batches(job_worker *worker, splitscan_error *error) {
    const splitscan_job *job = worker->run->job;
    for (size_t steps = 1;; steps++) {
        if (job->on_header && !deliver_header(worker))
            return false;
        const splitscan_batch *batch = reader_step(worker->reader, error);
        if (!batch)
            return true;
        if (thread_of(worker)->must_stop || (batch->count && !job->on_batch(&worker->public, batch)))
            return false;
        if (steps % STEPS_PER_REPORT == 0 && !report_progress(worker))
            return false;
    }
}

bool splitscan_confirm(splitscan_worker *public) {
    return reader_confirm(((job_worker *)public)->reader);
}

/* Reads the started reader until it ends or a file fails. False if the job must stop without that being a
 * file's fault. */
static bool read_started(job_worker *worker, splitscan_error *error) {
    const splitscan_job *job = worker->run->job;
    worker->reported = (splitscan_progress){0};
    bool go_on = deliver_batches(worker, error) && (!job->on_task_end || job->on_task_end(&worker->public)) &&
                 report_progress(worker);
    if (!go_on && !error->status)
        error_set(error, SPLITSCAN_CANCELLED, "the job was cancelled");
    return go_on;
}

/* Several tasks may fail on one file. It is named once. */
static bool goes_on_after(job_worker *worker, const splitscan_error *error) {
    const splitscan_job *job = worker->run->job;
    if (!job->on_failure || thread_of(worker)->must_stop)
        return false;
    shared_file *file = reader_shared_file(worker->reader);
    bool is_named = file && atomic_exchange(&file->has_failed, true);
    return is_named || job->on_failure(&worker->public, error);
}

/* Reads to the end of what the reader was started on, going on past files that fail if the job says so. */
static void finish_reading(job_worker *worker, splitscan_error *error) {
    for (plan_part rest;; reader_start_part(worker->reader, worker->run->schedule.tasks.plan, rest, error)) {
        if (!read_started(worker, error) || (error->status && !goes_on_after(worker, error))) {
            schedule_stop(worker->action, error);
            break;
        }
        if (!error->status || !reader_skip_file(worker->reader, &rest))
            break;
    }
    reader_stop(worker->reader);
}

static void open_stream_of(job_worker *worker, splitscan_error *error) {
    open_stream *stream = worker->action->stream;
    worker->reader = stream->reader;
    reader_start_part(stream->reader, worker->run->schedule.tasks.plan, stream->part, error);
    if (!reader_share(stream->reader, &stream->text)) {
        finish_reading(worker, error);
        stream->text.has_ended = stream->text.supply.is_complete = true;
    }
    stream->text.is_held = stream->text.supply.is_decoding = false;
}

static void act(job_worker *worker) {
    worker_action *action = worker->action;
    splitscan_error error;
    worker->reader = action->reader;
    if (action->kind == ACTION_OPEN_STREAM) {
        open_stream_of(worker, &error);
    } else if (action->kind == ACTION_DECODE_AHEAD) {
        supply_decode(&action->stream->text.supply, thread_of(worker));
    } else if (action->kind == ACTION_READ_PIECE) {
        reader_start_piece(worker->reader, action->stream->reader, &action->stream->text, &error);
        finish_reading(worker, &error);
    } else {
        reader_start_part(worker->reader, worker->run->schedule.tasks.plan, action->part, &error);
        finish_reading(worker, &error);
        task_release(&action->part);
    }
}

static void *work(void *argument) {
    job_worker *worker = argument;
    queue_join(&worker->run->queue);
    while (schedule_next(worker->action))
        act(worker);
    return NULL;
}

static splitscan_reader *new_reader(job_run *run, splitscan_error *error) {
    splitscan_reader *reader = splitscan_reader_new(&run->options, error);
    if (!reader)
        return NULL;
    job_thread *thread = reader_thread(reader);
    thread->member.queue = &run->queue;
    thread->budget = &run->budget;
    thread->pool = &run->pool;
    return reader;
}

static splitscan_reader *new_stream_reader(void *run) {
    splitscan_error error;
    return new_reader(run, &error);
}

static bool add_worker(job_run *run, splitscan_error *error) {
    job_schedule *schedule = &run->schedule;
    size_t index = schedule->worker_count++;
    job_worker *worker = &run->workers[index];
    *worker =
        (job_worker){.public.context = run->job->context, .run = run, .action = &schedule->actions[index]};
    *worker->action =
        (worker_action){.schedule = schedule, .reader = new_reader(run, error), .task = NO_TASK};
    schedule->streams[index].task = NO_TASK;
    if (!worker->action->reader)
        return false;
    /* Whole cache lines, so that no two threads write to the same one. */
    size_t state_size = roundup(MAX(run->job->state_size, 1), CACHE_LINE);
    worker->public.state = state_size < run->job->state_size ? NULL : aligned_alloc(CACHE_LINE, state_size);
    if (!worker->public.state)
        return FAIL_MEMORY(error);
    memset(worker->public.state, 0, state_size);
    return true;
}

static bool add_workers(job_run *run, splitscan_error *error) {
    job_schedule *schedule = &run->schedule;
    size_t count = schedule->tasks.threads;
    run->workers = allocate(count, sizeof *run->workers, error);
    schedule->actions = allocate(count, sizeof *schedule->actions, error);
    schedule->streams = allocate(count, sizeof *schedule->streams, error);
    bool ready = error->status == SPLITSCAN_OK;
    while (ready && schedule->worker_count < count)
        ready = add_worker(run, error);
    size_t usual_budget = MAX(SMALLEST_DEFAULT_BUDGET, count * DEFAULT_BUDGET_PER_THREAD);
    run->budget.limit = run->options.memory_budget ? run->options.memory_budget : usual_budget;
    return ready;
}

static void run_workers(job_run *run) {
    size_t started = 1;
    while (started < run->schedule.worker_count &&
           pthread_create(&run->workers[started].thread, NULL, work, &run->workers[started]) == 0)
        started++;
    work(&run->workers[0]);
    for (size_t i = 1; i < started; i++)
        pthread_join(run->workers[i].thread, NULL);
    for (size_t i = 0; run->job->on_worker_end && i < started; i++)
        run->job->on_worker_end(&run->workers[i].public);
}

static bool check_job(const splitscan_job *job, splitscan_error *error) {
    if (!job->on_batch)
        return FAIL(error, ARGUMENT, "the job has no on_batch callback");
    return check_reserved(job->reserved, COUNT_OF(job->reserved), "job", error);
}

static void free_run(job_run *run) {
    job_schedule *schedule = &run->schedule;
    for (size_t i = 0; i < schedule->worker_count; i++) {
        splitscan_close(schedule->actions[i].reader);
        splitscan_close(schedule->streams[i].reader);
        free(run->workers[i].public.state);
    }
    if (schedule->has_next_task)
        task_release(&schedule->next_task);
    tasks_destroy(&schedule->tasks);
    free(schedule->streams);
    free(schedule->actions);
    free(run->workers);
    pool_destroy(&run->pool);
    queue_destroy(&run->queue);
    pthread_mutex_destroy(&schedule->lock);
    pthread_mutex_destroy(&run->progress_lock);
}

splitscan_status splitscan_run(const splitscan_plan *plan, const splitscan_job *job,
                               const splitscan_options *options, splitscan_progress *totals,
                               splitscan_error *error) {
    job_run run = {
        .job = job, .pool.lock = PTHREAD_MUTEX_INITIALIZER, .progress_lock = PTHREAD_MUTEX_INITIALIZER};
    run.schedule = (job_schedule){.lock = PTHREAD_MUTEX_INITIALIZER,
                                  .queue = &run.queue,
                                  .is_ordered = job->ordered,
                                  .error = error,
                                  .new_reader = new_stream_reader,
                                  .context = &run};
    queue_init(&run.queue);
    bool ready = options_take(options, &run.options, error) && check_job(job, error) &&
                 tasks_init(&run.schedule.tasks, plan, job, &run.options, error) && add_workers(&run, error);
    run.progress.bytes_total = run.schedule.tasks.total_bytes;
    if (ready)
        run_workers(&run);
    free_run(&run);
    if (totals)
        *totals = run.progress;
    return error->status;
}
