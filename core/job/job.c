/* Parallel jobs: workers take tasks in plan order, each with a reader of its own. */
#include "job/tasks.h"
#include "plugin/options.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define NO_TASK SIZE_MAX
#define BATCHES_PER_REPORT 256
#define CACHE_LINE ((size_t)128)

typedef struct job_run job_run;

typedef struct {
    splitscan_worker public; /* first, so that callbacks lead back here */
    job_run *run;
    pthread_t thread;
    splitscan_reader *reader;
    crew_member *member;
    size_t task;                 /* its number; guarded by the crew's lock */
    splitscan_progress reported; /* of that task */
} job_worker;

struct job_run {
    const splitscan_job *job;
    work_crew crew; /* its lock guards the dealer, the task numbers and the error */
    task_dealer dealer;
    size_t tasks_dealt;
    job_worker *workers;
    size_t worker_count;
    atomic_size_t stop_from; /* tasks from this number on must stop */
    splitscan_error *error;
    pthread_mutex_t progress_lock;
    splitscan_progress progress;
};

static bool must_stop(const job_worker *worker) {
    return worker->task >= atomic_load_explicit(&worker->run->stop_from, memory_order_relaxed);
}

/* Records why the worker's task ended early, unless a task that counts for more has done so. */
static void stop_job(job_worker *worker, const splitscan_error *error) {
    job_run *run = worker->run;
    pthread_mutex_lock(&run->crew.lock);
    if (!must_stop(worker)) {
        *run->error = *error;
        run->stop_from = run->job->ordered ? worker->task : 0;
        pthread_cond_broadcast(&run->crew.changed);
    }
    pthread_mutex_unlock(&run->crew.lock);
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

static bool is_earliest(const job_worker *worker) {
    for (size_t i = 0; i < worker->run->worker_count; i++)
        if (worker->run->workers[i].task < worker->task)
            return false;
    return true;
}

bool splitscan_wait_turn(splitscan_worker *public) {
    job_worker *worker = (job_worker *)public;
    work_crew *crew = &worker->run->crew;
    pthread_mutex_lock(&crew->lock);
    crew->busy--;
    while (!must_stop(worker) && !is_earliest(worker))
        crew_help_or_wait(worker->member);
    crew->busy++;
    pthread_mutex_unlock(&crew->lock);
    return !must_stop(worker);
}

/* False if a callback cancelled the job, or it was stopped. */
static bool deliver_batches(job_worker *worker, splitscan_error *error) {
    const splitscan_job *job = worker->run->job;
    const splitscan_batch *batch;
    for (size_t batches = 1; (batch = splitscan_read(worker->reader, error)); batches++) {
        if (must_stop(worker) || !job->on_batch(&worker->public, batch))
            return false;
        if (batches % BATCHES_PER_REPORT == 0 && !report_progress(worker))
            return false;
    }
    return true;
}

static bool reads_standard_input(const splitscan_plan *plan, plan_stretch task) {
    for (size_t i = task.first; i <= task.last; i++)
        if (is_standard_input(plan->files[plan->ranges[i].file].path))
            return true;
    return false;
}

static void run_task(job_worker *worker, plan_stretch task) {
    const splitscan_job *job = worker->run->job;
    const splitscan_plan *plan = worker->run->dealer.plan;
    /* Standard input may be named twice, and two readers at once would tear its records. */
    if (reads_standard_input(plan, task) && !splitscan_wait_turn(&worker->public))
        return;
    splitscan_error error;
    worker->reported = (splitscan_progress){0};
    reader_start_stretch(worker->reader, plan, task, &error);
    bool go_on = deliver_batches(worker, &error) &&
                 (!job->on_task_end || job->on_task_end(&worker->public)) && report_progress(worker);
    if (!go_on && !error.status)
        error_set(&error, SPLITSCAN_CANCELLED, "the job was cancelled");
    if (error.status)
        stop_job(worker, &error);
}

static bool has_running_task(const job_run *run) {
    for (size_t i = 0; i < run->worker_count; i++)
        if (run->workers[i].task != NO_TASK)
            return true;
    return false;
}

static void *work(void *argument) {
    job_worker *worker = argument;
    job_run *run = worker->run;
    work_crew *crew = &run->crew;
    pthread_mutex_lock(&crew->lock);
    crew->size++;
    for (plan_stretch task; run->stop_from == NO_TASK && dealer_next(&run->dealer, &task);) {
        worker->task = run->tasks_dealt++;
        crew->busy++;
        pthread_mutex_unlock(&crew->lock);
        run_task(worker, task);
        pthread_mutex_lock(&crew->lock);
        crew->busy--;
        worker->task = NO_TASK;
        pthread_cond_broadcast(&crew->changed);
    }
    while (has_running_task(run))
        crew_help_or_wait(worker->member);
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

static bool equip_worker(job_run *run, job_worker *worker, const splitscan_options *options) {
    *worker = (job_worker){.public.context = run->job->context, .run = run, .task = NO_TASK};
    /* Whole cache lines, so that no two threads write to the same one. */
    size_t state_size = roundup(MAX(run->job->state_size, 1), CACHE_LINE);
    if (state_size < run->job->state_size || !(worker->public.state = aligned_alloc(CACHE_LINE, state_size)))
        return FAIL_MEMORY(run->error);
    memset(worker->public.state, 0, state_size);
    if (!(worker->reader = splitscan_reader_new(options, run->error)))
        return false;
    worker->member = reader_join_crew(worker->reader, &run->crew);
    return true;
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

splitscan_status splitscan_run(const splitscan_plan *plan, const splitscan_job *job,
                               const splitscan_options *options, splitscan_progress *totals,
                               splitscan_error *error) {
    splitscan_options chosen;
    if (!options_take(options, &chosen, error) ||
        !check_reserved(job->reserved, COUNT_OF(job->reserved), "job", error))
        return error->status;
    job_run run = {
        .job = job, .stop_from = NO_TASK, .error = error, .progress_lock = PTHREAD_MUTEX_INITIALIZER};
    crew_init(&run.crew);
    bool ready = (job->on_batch || FAIL(error, ARGUMENT, "the job has no on_batch callback")) &&
                 dealer_init(&run.dealer, plan, job, &chosen, error) &&
                 (run.workers = allocate(run.dealer.threads, sizeof *run.workers, error));
    run.progress.bytes_total = run.dealer.total_bytes;
    while (ready && run.worker_count < run.dealer.threads)
        ready = equip_worker(&run, &run.workers[run.worker_count++], &chosen);
    if (ready)
        run_workers(&run);
    for (size_t i = 0; run.workers && i < run.worker_count; i++) {
        splitscan_close(run.workers[i].reader);
        free(run.workers[i].public.state);
    }
    free(run.workers);
    crew_destroy(&run.crew);
    pthread_mutex_destroy(&run.progress_lock);
    if (totals)
        *totals = run.progress;
    return error->status;
}
