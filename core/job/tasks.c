#include "job/tasks.h"

/* Weights are bytes of plain text that would take about as long. */
#define OPEN_WEIGHT ((int64_t)(16 * KIB))
#define COMPRESSED_WEIGHT 16
#define SMALLEST_TASK ((int64_t)MIB)
#define LARGEST_TASK ((int64_t)(256 * MIB))
/* A worker holds its output until its turn comes, so ordered tasks stay small. */
#define LARGEST_ORDERED_TASK ((int64_t)MIB)

static const codec_row *range_codec(const task_dealer *dealer, const planned_range *range) {
    return codec_of(&dealer->codecs, dealer->plan->files[range->file].path);
}

static int64_t saturating_add(int64_t a, int64_t b) {
    return MIN(a + b, UNBOUNDED);
}

static int64_t weigh(const task_dealer *dealer, const planned_range *range, int64_t start, int64_t length) {
    if (range_codec(dealer, range))
        length = MIN(length, UNBOUNDED / COMPRESSED_WEIGHT) * COMPRESSED_WEIGHT;
    return saturating_add(length, start == 0 ? OPEN_WEIGHT : 0);
}

bool dealer_init(task_dealer *dealer, const splitscan_plan *plan, const splitscan_job *job,
                 const splitscan_options *options, splitscan_error *error) {
    *dealer = (task_dealer){.plan = plan, .largest_task = job->ordered ? LARGEST_ORDERED_TASK : LARGEST_TASK};
    if (!plan_check_splits(plan, job->first_split, job->split_count, error) ||
        !codec_choose(options, &dealer->codecs, error) || !job_thread_count(options, &dealer->threads, error))
        return false;
    dealer->next_range = plan_first_range(plan, job->first_split);
    dealer->end_range =
        job->split_count ? plan_first_range(plan, job->first_split + job->split_count) : plan->range_count;
    bool shares_decoding = false;
    for (size_t i = dealer->next_range; i < dealer->end_range; i++) {
        const planned_range *range = &plan->ranges[i];
        const codec_row *codec = range_codec(dealer, range);
        shares_decoding |= codec && codec->splittable;
        dealer->total_bytes += (uint64_t)range->length;
        dealer->weight_left =
            saturating_add(dealer->weight_left, weigh(dealer, range, range->start, range->length));
    }
    if (dealer->next_range < dealer->end_range)
        dealer->next_start = plan->ranges[dealer->next_range].start;
    if (!shares_decoding)
        dealer->threads = (unsigned)MIN(dealer->threads, 1 + dealer->weight_left / (2 * SMALLEST_TASK));
    return true;
}

/* Tasks shrink toward the end, so that the threads finish together. */
static int64_t task_weight(const task_dealer *dealer) {
    if (dealer->threads == 1)
        return UNBOUNDED;
    return MAX(MIN(dealer->weight_left / (2 * (int64_t)dealer->threads), dealer->largest_task),
               SMALLEST_TASK);
}

/* A compressed file stays in one task, which makes its keys true offsets. Threads share its blocks instead.
 */
static bool is_inside_compressed_file(const task_dealer *dealer) {
    return dealer->next_start > 0 && range_codec(dealer, &dealer->plan->ranges[dealer->next_range]);
}

bool dealer_next(task_dealer *dealer, plan_stretch *task) {
    if (dealer->next_range == dealer->end_range)
        return false;
    *task = (plan_stretch){.first = dealer->next_range, .start = dealer->next_start};
    int64_t wanted = task_weight(dealer);
    do {
        const planned_range *range = &dealer->plan->ranges[dealer->next_range];
        int64_t left = range->start + range->length - dealer->next_start;
        int64_t length = range_codec(dealer, range) ? left : MIN(left, wanted);
        int64_t weight = weigh(dealer, range, dealer->next_start, length);
        wanted = MAX(wanted - weight, 0);
        dealer->weight_left = MAX(dealer->weight_left - weight, 0);
        task->last = dealer->next_range;
        task->end = dealer->next_start += length;
        if (length == left && ++dealer->next_range < dealer->end_range)
            dealer->next_start = dealer->plan->ranges[dealer->next_range].start;
    } while (dealer->next_range < dealer->end_range && (wanted > 0 || is_inside_compressed_file(dealer)));
    return true;
}
