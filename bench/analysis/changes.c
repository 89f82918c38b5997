/* Compares the runs before each run with those from it on. It takes the clearest change, then searches on
 * both sides of that. All speeds here are logarithms. */
#include "analysis/changes.h"

#include "analysis/verdict.h"
#include "common/memory.h"

#include <math.h>

/* These two were chosen on the simulated histories of tests/test_changes.c. */
#define MOST_RUNS_BESIDE_CHANGE 10
#define SMALLEST_GAP 0.33 /* of the change, between the two sides without their nearest quarter */

/* For normal noise: the mean square when the largest fifth is capped, over the true one, and the standard
 * error of a median over that of a mean. */
#define CAPPED_SQUARE_SHARE 0.678
#define MEDIAN_ERROR 1.253

typedef struct {
    const double *speeds;
    double margin; /* of the interval for one run's speed */
    change_list found;
} search;

/* The standard deviation of one run, from the steps between neighbours. The largest fifth is capped, since it
 * holds the changes themselves. */
static double noise_between_runs(const double *speeds, size_t count) {
    size_t steps = count - 1;
    double *squares = checked(calloc(steps, sizeof *squares));
    for (size_t i = 0; i < steps; i++)
        squares[i] = pow(speeds[i + 1] - speeds[i], 2);
    size_t last_kept = steps - 1 - steps / 5;
    double cap = quantile(squares, steps, (double)last_kept / (double)(steps - 1));
    double sum = 0;
    for (size_t i = 0; i < steps; i++)
        sum += MIN(squares[i], cap);
    free(squares);
    return sqrt(sum / (double)steps / CAPPED_SQUARE_SHARE / 2);
}

/* A few runs may agree by luck, but no run is more exact than its own samples say. Intervals of very few
 * samples are wide for want of samples, so this takes a narrow one. */
static double noise_within_runs(const interval *speeds, size_t count) {
    double *errors = checked(calloc(count, sizeof *errors));
    for (size_t i = 0; i < count; i++)
        errors[i] = isfinite(speeds[i].high) ? log(speeds[i].high / speeds[i].estimate) / 3 : 0;
    double noise = quantile(errors, count, 0.25);
    free(errors);
    return noise;
}

typedef struct {
    const double *speeds;
    size_t count;
} side;

static double mean_of(side runs) {
    double sum = 0;
    for (size_t i = 0; i < runs.count; i++)
        sum += runs.speeds[i];
    return sum / (double)runs.count;
}

static double gap_between(side slower, side faster) {
    size_t slower_skipped = slower.count / 4;
    size_t faster_skipped = faster.count / 4;
    return quantile(faster.speeds, faster.count, (double)faster_skipped / (double)(faster.count - 1)) -
           quantile(slower.speeds, slower.count, 1 - (double)slower_skipped / (double)(slower.count - 1));
}

/* Returns how clear the change is, or 0 if there is none. Medians decide that, since one odd run cannot move
 * them. Means say how clear it is, since they peak at the very run where it happened. */
static double judge_change(const search *all, side before, side after, speed_change *change) {
    double old_speed = quantile(before.speeds, before.count, 0.5);
    double new_speed = quantile(after.speeds, after.count, 0.5);
    double step = new_speed - old_speed;
    double spread = sqrt(1 / (double)before.count + 1 / (double)after.count);
    double margin = MEDIAN_ERROR * all->margin * spread;
    double gap = step > 0 ? gap_between(before, after) : gap_between(after, before);
    if (fabs(step) <= MAX(margin, log1p(DEFAULT_THRESHOLD)) || gap < SMALLEST_GAP * fabs(step))
        return 0;
    *change = (speed_change){(size_t)(after.speeds - all->speeds), exp(old_speed), exp(new_speed),
                             (interval){exp(step), exp(step - margin), exp(step + margin)}};
    return fabs(mean_of(after) - mean_of(before)) / spread;
}

static void search_between(search *all, size_t first, size_t end) {
    speed_change clearest = {0};
    double best = 0;
    for (size_t at = first + FEWEST_RUNS_BESIDE_CHANGE; at + FEWEST_RUNS_BESIDE_CHANGE <= end; at++) {
        size_t before = MIN(at - first, MOST_RUNS_BESIDE_CHANGE);
        speed_change change = {0};
        double clarity =
            judge_change(all, (side){all->speeds + at - before, before},
                         (side){all->speeds + at, MIN(end - at, MOST_RUNS_BESIDE_CHANGE)}, &change);
        if (clarity > best) {
            best = clarity;
            clearest = change;
        }
    }
    if (best == 0)
        return;
    search_between(all, first, clearest.at);
    *APPEND(all->found.items, all->found.count) = clearest;
    search_between(all, clearest.at, end);
}

change_list find_changes(const interval *speeds, size_t count, size_t rows) {
    if (count < FEWEST_RUNS_FOR_CHANGE)
        return (change_list){0};
    double *logs = checked(calloc(count, sizeof *logs));
    for (size_t i = 0; i < count; i++)
        logs[i] = log(speeds[i].estimate);
    double noise = MAX(noise_between_runs(logs, count), noise_within_runs(speeds, count));
    /* Bonferroni's correction, for every place in every row. Neighbouring steps share a run, so they count
     * for half as many degrees of freedom. */
    double confidence = 1 - FALSE_ALARM_RATE / (double)(rows * (count - FEWEST_RUNS_FOR_CHANGE + 1));
    search all = {logs, .margin = noise * student_critical_value(count / 2, confidence)};
    search_between(&all, 0, count);
    free(logs);
    return all.found;
}
