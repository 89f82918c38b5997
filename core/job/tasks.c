#include "job/tasks.h"
#include "support/cpus.h"

/* Weights are bytes of plain text that would take about as long. */
#define OPEN_WEIGHT ((int64_t)(16 * KIB))
#define COMPRESSED_WEIGHT 16
#define SMALLEST_TASK ((int64_t)MIB)
#define LARGEST_TASK ((int64_t)(256 * MIB))
/* A worker holds its output until its turn comes, so ordered tasks stay small. */
#define LARGEST_ORDERED_TASK ((int64_t)MIB)

static const codec_row *range_codec(const task_list *tasks, const planned_range *range) {
    return codec_by_name(&tasks->codecs, tasks->plan->files[range->file].path);
}

static int64_t saturating_add(int64_t a, int64_t b) {
    return MIN(a + b, UNBOUNDED);
}

static int64_t weigh(const task_list *tasks, const planned_range *range, int64_t start, int64_t length) {
    if (range_codec(tasks, range))
        length = MIN(length, UNBOUNDED / COMPRESSED_WEIGHT) * COMPRESSED_WEIGHT;
    return saturating_add(length, start == 0 ? OPEN_WEIGHT : 0);
}

bool tasks_init(task_list *tasks, const splitscan_plan *plan, const splitscan_job *job,
                const splitscan_options *options, splitscan_error *error) {
    *tasks = (task_list){.plan = plan, .largest_task = job->ordered ? LARGEST_ORDERED_TASK : LARGEST_TASK};
    if (!plan_check_splits(plan, job->first_split, job->split_count, error) ||
        !codec_choose(options, &tasks->codecs, error) || !asked_threads(options, &tasks->threads, error))
        return false;
    tasks->next_range = plan_first_range(plan, job->first_split);
    tasks->end_range =
        job->split_count ? plan_first_range(plan, job->first_split + job->split_count) : plan->range_count;
    bool shares_decoding = false;
    for (size_t i = tasks->next_range; i < tasks->end_range; i++) {
        const planned_range *range = &plan->ranges[i];
        const codec_row *codec = range_codec(tasks, range);
        shares_decoding |= codec && codec->splittable;
        tasks->total_bytes += (uint64_t)range->length;
        tasks->weight_left =
            saturating_add(tasks->weight_left, weigh(tasks, range, range->start, range->length));
    }
    if (tasks->next_range < tasks->end_range)
        tasks->next_start = plan->ranges[tasks->next_range].start;
    tasks->threads = threads_to_use(
        tasks->threads, shares_decoding ? SIZE_MAX : 1 + (size_t)(tasks->weight_left / (2 * SMALLEST_TASK)));
    return true;
}

/* Tasks shrink toward the end, so that the threads finish together. */
static int64_t task_weight(const task_list *tasks) {
    if (tasks->threads == 1)
        return UNBOUNDED;
    return MAX(MIN(tasks->weight_left / (2 * (int64_t)tasks->threads), tasks->largest_task), SMALLEST_TASK);
}

/* A compressed file stays in one task, which makes its keys true offsets. Threads share its blocks instead.
 */
static bool is_inside_compressed_file(const task_list *tasks) {
    return tasks->next_start > 0 && range_codec(tasks, &tasks->plan->ranges[tasks->next_range]);
}

bool tasks_next(task_list *tasks, plan_part *task) {
    if (tasks->next_range == tasks->end_range)
        return false;
    *task = (plan_part){.first = tasks->next_range, .start = tasks->next_start};
    int64_t wanted = task_weight(tasks);
    do {
        const planned_range *range = &tasks->plan->ranges[tasks->next_range];
        int64_t left = range->start + range->length - tasks->next_start;
        int64_t length = range_codec(tasks, range) ? left : MIN(left, wanted);
        int64_t weight = weigh(tasks, range, tasks->next_start, length);
        wanted = MAX(wanted - weight, 0);
        tasks->weight_left = MAX(tasks->weight_left - weight, 0);
        task->last = tasks->next_range;
        task->end = tasks->next_start += length;
        if (length == left && ++tasks->next_range < tasks->end_range)
            tasks->next_start = tasks->plan->ranges[tasks->next_range].start;
    } while (tasks->next_range < tasks->end_range && (wanted > 0 || is_inside_compressed_file(tasks)));
    return true;
}
