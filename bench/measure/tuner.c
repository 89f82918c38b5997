/* The trial, then the rounds, then the choice. */
#include "measure/tuner.h"

#include "analysis/advice.h"
#include "common/memory.h"
#include "common/messages.h"
#include "common/progress.h"
#include "common/text.h"
#include "measure/timing.h"
#include "subjects/library.h"
#include "system/clock.h"
#include "workload/sample.h"
#include "workload/solve.h"

#include <math.h>
#include <stdlib.h>

/* These were tuned with `bench/calibrate pick` on the reference run's virtual machine, two cores of Zen 3.
 * The first three are shares of the budget. */
#define TRIAL_ENDS_AT 0.35
#define ROUNDS_END_AT 0.88
#define REFERENCE_SHARE 0.08

#define TRIAL_PASS_SECONDS 0.04
#define SHORTEST_SAMPLE 0.004
#define LARGEST_SAMPLE (2048 * MIB)
#define SHORTLIST_SIZE 14
#define FAR_SLOWER 1.6 /* times the best cost */
#define PLANNED_ROUNDS 10
#define FEWEST_ROUNDS 3
#define MOST_ROUNDS 60

static double share_used(const tuner *tuning) {
    return (wall_clock() - tuning->start) / tuning->budget;
}

static void note_outcome(candidate *one, pass_outcome outcome, const splitscan_error *error) {
    if (outcome != PASS_RIGHT) {
        one->remains = false;
        one->wrong = outcome != PASS_UNAVAILABLE;
        one->problem = printable(error->message);
    }
}

/* Returns the cost. *spent grows by the time that it all took, eviction included. */
static double run_once(const tuner *tuning, candidate *one, double *spent) {
    pass_time time;
    splitscan_error error;
    double start = wall_clock();
    note_outcome(one, time_passes(&one->subject, SHORTEST_SAMPLE, &time, &error), &error);
    *spent += wall_clock() - start;
    return tuning->by_cpu_time ? time.cpu : time.wall;
}

/* Returns the seconds that the reference took. */
static double resample(workload *work, uint64_t size) {
    double start = wall_clock();
    workload_sample(work, size);
    workload_solve(work);
    return wall_clock() - start;
}

/* The better of two passes, since one stall must not make a tiny sample look long enough. */
static double time_default(tuner *tuning) {
    pass_time times[2];
    splitscan_error error;
    for (size_t i = 0; i < COUNT_OF(times); i++)
        if (time_passes(&tuning->candidates[0].subject, 0, &times[i], &error) != PASS_RIGHT)
            die(STATUS_FAILURE, "%s", error.message);
    return MIN(times[0].wall, times[1].wall);
}

/* Grows the sample until a pass is long enough that setting up a ring and its buffers does not decide it. */
static double size_trial(tuner *tuning) {
    for (uint64_t size = MIB;; size *= 2) {
        double reference_seconds = resample(tuning->work, size);
        double enough = MIN(TRIAL_PASS_SECONDS, tuning->budget / 12 / (double)tuning->count);
        if (!tuning->work->is_sample || size >= 128 * MIB || time_default(tuning) >= enough)
            return reference_seconds;
    }
}

/* A small sample is unfair to many threads, so each is ranked only among those with as many as it has. */
static void make_shortlist(tuner *tuning) {
    size_t thread_counts = 0;
    for (unsigned threads = tuning->candidates[0].subject.threads; threads; threads /= 2)
        thread_counts++;
    for (candidate *one = tuning->candidates + 1; one < tuning->candidates + tuning->count; one++) {
        size_t ahead = 0;
        bool far_slower = one->trial_cost == 0;
        for (const candidate *other = tuning->candidates; other < tuning->candidates + tuning->count;
             other++) {
            if (other->problem || other->trial_cost == 0 || other->subject.threads != one->subject.threads)
                continue;
            ahead += other->trial_cost < one->trial_cost;
            far_slower |= other->trial_cost * FAR_SLOWER < one->trial_cost;
        }
        one->remains &= !far_slower && ahead < MAX(SHORTLIST_SIZE / MAX(thread_counts, 1), 2);
    }
}

/* Each keeps its best of up to three passes. Returns the seconds that a round of the shortlist took. */
static double run_trial(tuner *tuning) {
    double *spent = checked(calloc(tuning->count, sizeof *spent));
    double best = INFINITY;
    for (int attempt = 0; attempt < 3; attempt++) {
        for (size_t i = 0;
             i < tuning->count && (i + (size_t)attempt == 0 || share_used(tuning) < TRIAL_ENDS_AT); i++) {
            candidate *one = &tuning->candidates[i];
            if (!one->remains || (attempt > 0 && one->trial_cost > 3 * FAR_SLOWER * best))
                continue;
            show_progress("short run: %s", one->subject.name);
            spent[i] = 0;
            double cost = run_once(tuning, one, &spent[i]);
            one->trial_cost = attempt ? MIN(one->trial_cost, cost) : cost;
            best = one->remains ? MIN(best, cost) : best;
        }
    }
    make_shortlist(tuning);
    double round_seconds = 0;
    for (size_t i = 0; i < tuning->count; i++)
        round_seconds += tuning->candidates[i].remains ? spent[i] : 0;
    free(spent);
    return round_seconds;
}

interval cost_ratio(const candidate *a, const candidate *b) {
    return paired_ratio(a->costs, b->costs, MIN(a->rounds, b->rounds), LEAD_CONFIDENCE);
}

candidate *tuner_fastest(const tuner *tuning) {
    candidate *fastest = NULL;
    for (candidate *one = tuning->candidates; one < tuning->candidates + tuning->count; one++)
        if (one->remains && (!fastest || cost_ratio(one, fastest).estimate < 1))
            fastest = one;
    return fastest;
}

bool is_tied(const candidate *other, const candidate *fastest) {
    return !is_worth_switching(cost_ratio(other, fastest));
}

/* The default always stays, since the choice's lead is measured against it. Returns whether another round
 * could still change the choice. */
static bool drop_slower(tuner *tuning) {
    const candidate *fastest = tuner_fastest(tuning);
    bool undecided = false;
    for (candidate *one = tuning->candidates; one < tuning->candidates + tuning->count; one++) {
        if (!one->remains || one == fastest)
            continue;
        interval ratio = cost_ratio(one, fastest);
        bool behind = ratio.low > SMALLEST_USEFUL_LEAD;
        undecided |= !behind && ratio.high > SMALLEST_USEFUL_LEAD;
        one->remains = !behind || one == tuning->candidates;
    }
    return undecided;
}

static void run_rounds(tuner *tuning) {
    double round_seconds = 0;
    for (size_t round = 1; round <= MOST_ROUNDS; round++) {
        if (round > FEWEST_ROUNDS && share_used(tuning) + round_seconds / tuning->budget > ROUNDS_END_AT)
            return;
        show_progress("round %zu", round);
        round_seconds = 0;
        for (size_t i = 0; i < tuning->count; i++) {
            candidate *one = &tuning->candidates[round % 2 ? i : tuning->count - 1 - i];
            if (!one->remains)
                continue;
            double cost = run_once(tuning, one, &round_seconds);
            if (one->remains)
                *APPEND(one->costs, one->rounds) = cost;
        }
        if (round >= FEWEST_ROUNDS && !drop_slower(tuning) && round >= PLANNED_ROUNDS)
            return;
    }
}

void tuner_run(tuner *tuning) {
    double reference_seconds = size_trial(tuning);
    double round_seconds = run_trial(tuning);
    double seconds_left = (ROUNDS_END_AT - REFERENCE_SHARE - share_used(tuning)) * tuning->budget;
    double growth = MIN(seconds_left / (PLANNED_ROUNDS * round_seconds),
                        REFERENCE_SHARE * tuning->budget / reference_seconds);
    if (tuning->work->is_sample && growth > 1)
        resample(tuning->work,
                 (uint64_t)MIN(growth * (double)workload_stored_bytes(tuning->work), (double)LARGEST_SAMPLE));
    run_rounds(tuning);
    clear_progress();
}

const candidate *tuner_choice(tuner *tuning) {
    for (const candidate *fastest = tuner_fastest(tuning); fastest; fastest = tuner_fastest(tuning)) {
        candidate *simplest = tuning->candidates;
        while (!simplest->remains || !is_tied(simplest, fastest))
            simplest++;
        splitscan_error error;
        note_outcome(simplest, library_pass(&simplest->subject, true, &error), &error);
        if (simplest->remains)
            return simplest;
    }
    return NULL;
}
