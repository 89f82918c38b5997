/* Parallel jobs: workers take tasks in plan order, each with a reader of its own. */
#include "plugin/options.h"
#include "tasks.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define NO_TASK SIZE_MAX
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
    splitscan_reader *reader;
    job_thread *shared;          /* which its reader sees too */
    size_t task;                 /* its number */
    splitscan_progress reported; /* of that task */
} job_worker;

struct job_run {
    const splitscan_job *job;
    work_queue queue;
    memory_budget budget;
    job_worker *workers;
    size_t worker_count;

    pthread_mutex_t lock; /* guards this group, and each worker's task number */
    task_list tasks;
    size_t tasks_started;
    atomic_size_t tasks_running;
    splitscan_error *error;

    pthread_mutex_t progress_lock;
    splitscan_progress progress;
};

/* Records why the worker's task ended early, unless it was itself told to stop. In an ordered job the tasks
 * before it go on. */
static void stop_job(job_worker *worker, const splitscan_error *error) {
    job_run *run = worker->run;
    pthread_mutex_lock(&run->lock);
    if (!worker->shared->must_stop) {
        *run->error = *error;
        for (size_t i = 0; i < run->worker_count; i++)
            if (!run->job->ordered || run->workers[i].task >= worker->task)
                run->workers[i].shared->must_stop = true;
    }
    pthread_mutex_unlock(&run->lock);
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
    return worker->shared->is_earliest || worker->shared->must_stop;
}

bool splitscan_wait_turn(splitscan_worker *public) {
    job_worker *worker = (job_worker *)public;
    if (!has_turn_or_must_stop(worker))
        queue_work_until(&worker->shared->member, has_turn_or_must_stop, worker);
    return !worker->shared->must_stop;
}

/* False if a callback cancelled the job, or it was stopped. It goes by steps, not by batches, so that it also
 * reports and stops while records are skipped. */
static bool deliver_batches(job_worker *worker, splitscan_error *error) {
    const splitscan_job *job = worker->run->job;
    for (size_t steps = 1;; steps++) {
        const splitscan_batch *batch = reader_step(worker->reader, error);
        if (!batch)
            return true;
        if (worker->shared->must_stop || (batch->count && !job->on_batch(&worker->public, batch)))
            return false;
        if (steps % STEPS_PER_REPORT == 0 && !report_progress(worker))
            return false;
    }
}

bool splitscan_confirm(splitscan_worker *public) {
    return reader_confirm(((job_worker *)public)->reader);
}

/* Reads until the part ends or a file fails. False if the job must stop without that being a file's fault. */
static bool read_part(job_worker *worker, plan_part part, splitscan_error *error) {
    const splitscan_job *job = worker->run->job;
    worker->reported = (splitscan_progress){0};
    reader_start_part(worker->reader, worker->run->tasks.plan, part, error);
    bool go_on = deliver_batches(worker, error) && (!job->on_task_end || job->on_task_end(&worker->public)) &&
                 report_progress(worker);
    if (!go_on && !error->status)
        error_set(error, SPLITSCAN_CANCELLED, "the job was cancelled");
    return go_on;
}

/* Several tasks may fail on one file. It is named once. */
static bool goes_on_after(job_worker *worker, const splitscan_error *error) {
    const splitscan_job *job = worker->run->job;
    if (!job->on_failure || worker->shared->must_stop)
        return false;
    shared_file *file = reader_shared_file(worker->reader);
    bool is_named = file && atomic_exchange(&file->has_failed, true);
    return is_named || job->on_failure(&worker->public, error);
}

static void run_task(job_worker *worker, plan_part task) {
    const splitscan_plan *plan = worker->run->tasks.plan;
    /* Standard input may be named twice, and two readers at once would tear its records. */
    if (is_standard_input(plan->files[plan->ranges[task.first].file].path) &&
        !splitscan_wait_turn(&worker->public))
        return;
    splitscan_error error;
    for (bool has_more = true; has_more; has_more = error.status && reader_skip_file(worker->reader, &task)) {
        if (!read_part(worker, task, &error) || (error.status && !goes_on_after(worker, &error))) {
            stop_job(worker, &error);
            return;
        }
    }
}

static void mark_earliest(job_run *run) {
    job_worker *earliest = run->workers;
    for (size_t i = 1; i < run->worker_count; i++)
        if (run->workers[i].task < earliest->task)
            earliest = &run->workers[i];
    earliest->shared->is_earliest = earliest->task != NO_TASK;
}

/* Ends the worker's task, if it has one, and gives it the next. False when there is none. */
static bool change_task(job_worker *worker, plan_part *task) {
    job_run *run = worker->run;
    pthread_mutex_lock(&run->lock);
    bool had_task = worker->task != NO_TASK;
    bool has_task = !run->error->status && tasks_next(&run->tasks, worker->reader, task);
    worker->task = has_task ? run->tasks_started++ : NO_TASK;
    worker->shared->is_earliest = false;
    run->tasks_running += (size_t)(has_task - had_task);
    mark_earliest(run);
    pthread_mutex_unlock(&run->lock);
    queue_wake(&run->queue);
    return has_task;
}

static bool all_tasks_ended(void *run) {
    return ((job_run *)run)->tasks_running == 0;
}

static void *work(void *argument) {
    job_worker *worker = argument;
    queue_join(&worker->run->queue);
    for (plan_part task; change_task(worker, &task); task_release(&task)) {
        run_task(worker, task);
        reader_stop(worker->reader);
    }
    queue_work_until(&worker->shared->member, all_tasks_ended, worker->run);
    return NULL;
}

static bool add_worker(job_run *run, const splitscan_options *options) {
    job_worker *worker = &run->workers[run->worker_count++];
    *worker = (job_worker){.public.context = run->job->context, .run = run, .task = NO_TASK};
    /* Whole cache lines, so that no two threads write to the same one. */
    size_t state_size = roundup(MAX(run->job->state_size, 1), CACHE_LINE);
    worker->public.state = state_size < run->job->state_size ? NULL : aligned_alloc(CACHE_LINE, state_size);
    if (!worker->public.state)
        return FAIL_MEMORY(run->error);
    memset(worker->public.state, 0, state_size);
    worker->reader = splitscan_reader_new(options, run->error);
    if (!worker->reader)
        return false;
    worker->shared = reader_thread(worker->reader);
    worker->shared->member.queue = &run->queue;
    worker->shared->budget = &run->budget;
    return true;
}

static bool add_workers(job_run *run, const splitscan_options *options) {
    run->workers = allocate(run->tasks.threads, sizeof *run->workers, run->error);
    bool ready = run->workers;
    while (ready && run->worker_count < run->tasks.threads)
        ready = add_worker(run, options);
    return ready;
}

static void run_workers(job_run *run) {
    size_t started = 1;
    while (started < run->worker_count &&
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

splitscan_status splitscan_run(const splitscan_plan *plan, const splitscan_job *job,
                               const splitscan_options *options, splitscan_progress *totals,
                               splitscan_error *error) {
    splitscan_options chosen;
    job_run run = {.job = job,
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .error = error,
                   .progress_lock = PTHREAD_MUTEX_INITIALIZER};
    queue_init(&run.queue);
    bool ready = options_take(options, &chosen, error) && check_job(job, error) &&
                 tasks_init(&run.tasks, plan, job, &chosen, error) && add_workers(&run, &chosen);
    run.progress.bytes_total = run.tasks.total_bytes;
    if (ready) {
        size_t usual = MAX(SMALLEST_DEFAULT_BUDGET, run.worker_count * DEFAULT_BUDGET_PER_THREAD);
        run.budget.limit = chosen.memory_budget ? chosen.memory_budget : usual;
        run_workers(&run);
    }
    for (size_t i = 0; i < run.worker_count; i++) {
        splitscan_close(run.workers[i].reader);
        free(run.workers[i].public.state);
    }
    free(run.workers);
    tasks_destroy(&run.tasks);
    queue_destroy(&run.queue);
    pthread_mutex_destroy(&run.lock);
    pthread_mutex_destroy(&run.progress_lock);
    if (totals)
        *totals = run.progress;
    return error->status;
}
