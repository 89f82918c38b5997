/* Weighing ranges, and choosing where each task ends. */
#include "tasks.h"

#include "plugin/backend.h"
#include "support/cpus.h"

/* Weights are bytes of plain text that would take about as long, on a Zen 3 with a warm cache. */
#define OPEN_WEIGHT ((int64_t)(16 * KIB))
#define COMPRESSED_WEIGHT 16
#define SMALLEST_TASK ((int64_t)MIB)
#define LARGEST_TASK ((int64_t)(256 * MIB))
/* A worker holds its output until its turn comes, so ordered tasks stay small. */
#define LARGEST_ORDERED_TASK ((int64_t)MIB)
/* Less than this at the end of a file is not worth sharing the file for. */
#define SMALLEST_REMAINDER (SMALLEST_TASK / 4)

static planned_file *file_of(const task_list *tasks, size_t range) {
    return &tasks->plan->files[tasks->plan->ranges[range].file];
}

static int64_t saturating_add(int64_t a, int64_t b) {
    return MIN(a + b, UNBOUNDED);
}

static int64_t weigh(const planned_file *file, int64_t start, int64_t length) {
    if (file->is_compressed)
        length = MIN(length, UNBOUNDED / COMPRESSED_WEIGHT) * COMPRESSED_WEIGHT;
    return saturating_add(length, start == 0 ? OPEN_WEIGHT : 0);
}

/* A pipe is alone in its task so that the records before it do not wait for it, and a large file so that its
 * text can be shared. */
static bool needs_own_task(const task_list *tasks, const planned_file *file) {
    return file->facts.kind == FILE_PIPE ||
           (tasks->threads != 1 && weigh(file, 0, file->facts.length) > SMALLEST_TASK);
}

bool tasks_init(task_list *tasks, const splitscan_plan *plan, const splitscan_job *job,
                const splitscan_options *options, splitscan_error *error) {
    *tasks = (task_list){.plan = plan, .largest_task = job->ordered ? LARGEST_ORDERED_TASK : LARGEST_TASK};
    if (!plan_check_splits(plan, job->first_split, job->split_count, error) ||
        !asked_threads(options, &tasks->threads, error))
        return false;
    tasks->next_range = plan_first_range(plan, job->first_split);
    tasks->end_range =
        job->split_count ? plan_first_range(plan, job->first_split + job->split_count) : plan->range_count;
    bool has_unknown_size = false;
    for (size_t i = tasks->next_range; i < tasks->end_range; i++) {
        const planned_range *range = &plan->ranges[i];
        const planned_file *file = file_of(tasks, i);
        has_unknown_size |=
            file->cuts == CUT_AT_BLOCKS || (file->cuts == CUT_DECODED && file->facts.kind == FILE_PIPE);
        tasks->total_bytes += (uint64_t)range->length;
        tasks->weight_left = saturating_add(tasks->weight_left, weigh(file, range->start, range->length));
    }
    if (tasks->next_range < tasks->end_range)
        tasks->next_start = plan->ranges[tasks->next_range].start;
    size_t useful = has_unknown_size ? SIZE_MAX : 1 + (size_t)(tasks->weight_left / (2 * SMALLEST_TASK));
    tasks->threads = threads_to_use(tasks->threads, useful);
    return true;
}

void tasks_destroy(task_list *tasks) {
    shared_file_release(tasks->file);
}

/* Tasks shrink toward the end, so that the threads finish together. */
static int64_t task_weight(const task_list *tasks) {
    if (tasks->threads <= 1)
        return UNBOUNDED;
    return MAX(MIN(tasks->weight_left / (2 * (int64_t)tasks->threads), tasks->largest_task), SMALLEST_TASK);
}

/* Adds up to `wanted` bytes of the next range to the task. Returns their weight. */
static int64_t extend_task(task_list *tasks, plan_part *task, int64_t wanted) {
    const planned_range *range = &tasks->plan->ranges[tasks->next_range];
    const planned_file *file = file_of(tasks, tasks->next_range);
    int64_t left = range->start + range->length - tasks->next_start;
    int64_t length = file->cuts == CUT_ANYWHERE ? MIN(left, wanted) : left;
    int64_t weight = weigh(file, tasks->next_start, length);
    tasks->weight_left = MAX(tasks->weight_left - weight, 0);
    task->last = tasks->next_range;
    task->end = tasks->next_start += length;
    tasks->next_range += length == left;
    if (length == left && tasks->next_range < tasks->end_range)
        tasks->next_start = tasks->plan->ranges[tasks->next_range].start;
    return weight;
}

/* The plan went by the name. The content decides too, so the file is opened here, once for all its tasks. */
static void open_file(task_list *tasks, const splitscan_reader *reader, plan_part *task) {
    planned_file *file = file_of(tasks, tasks->next_range);
    if (!tasks->tried_to_open) {
        tasks->tried_to_open = true;
        tasks->file = shared_file_open(file);
        if (tasks->file)
            tasks->file->is_plain = reader_finds_plain(reader, &tasks->file->input, file->path);
    }
    if (!task->last_file)
        task->last_file = shared_file_use(tasks->file);
}

static bool may_cut_here(task_list *tasks, const splitscan_reader *reader, plan_part *task) {
    const planned_file *file = file_of(tasks, tasks->next_range);
    if (file->cuts != CUT_ANYWHERE || file->facts.length - tasks->next_start < SMALLEST_REMAINDER)
        return false;
    open_file(tasks, reader, task);
    return tasks->file && tasks->file->is_plain &&
           reader_finds_cut_cheap(reader, &tasks->file->input, tasks->next_start);
}

static void leave_file(task_list *tasks) {
    shared_file_release(tasks->file);
    tasks->file = NULL;
    tasks->tried_to_open = false;
}

/* Extends the task until it is full and may end, or until a file that needs its own. */
static void fill_task(task_list *tasks, const splitscan_reader *reader, plan_part *task) {
    bool is_full = needs_own_task(tasks, file_of(tasks, task->first));
    for (int64_t wanted = task_weight(tasks);;) {
        wanted -= extend_task(tasks, task, wanted);
        is_full |= wanted <= 0;
        if (tasks->next_range == tasks->end_range)
            return;
        if (file_of(tasks, tasks->next_range) != file_of(tasks, task->last)) {
            leave_file(tasks);
            if (is_full || needs_own_task(tasks, file_of(tasks, tasks->next_range)))
                return;
        } else if (wanted <= 0) {
            if (may_cut_here(tasks, reader, task))
                return;
            wanted = task_weight(tasks);
        }
    }
}

bool tasks_next(task_list *tasks, const splitscan_reader *reader, plan_part *task) {
    if (tasks->next_range == tasks->end_range)
        return false;
    *task = (plan_part){
        .first = tasks->next_range, .start = tasks->next_start, .first_file = shared_file_use(tasks->file)};
    if (tasks->file)
        task->cut = cut_add(&tasks->file->latest_cut, task->start);
    const planned_file *file = file_of(tasks, task->first);
    bool is_alone = needs_own_task(tasks, file);
    /* A large file with no telling name is opened now, to see whether it is compressed. */
    if (is_alone && tasks->threads > 1 && file->cuts == CUT_ANYWHERE && task->start == 0)
        open_file(tasks, reader, task);
    fill_task(tasks, reader, task);
    bool is_sequential = file->cuts == CUT_DECODED || (task->last_file && !task->last_file->is_plain);
    task->is_stream = tasks->threads > 1 && is_alone && is_sequential && task->start == 0;
    return true;
}

void task_release(plan_part *task) {
    shared_file_release(task->first_file);
    shared_file_release(task->last_file);
}
