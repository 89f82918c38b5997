#include "measure/tuner.h"
#include "common/memory.h"
#include "common/messages.h"
#include "common/progress.h"
#include "common/text.h"

#include "subjects/library.h"

#include <math.h>
#include <stdlib.h>

/* Shares of the budget */
#define HEAT_ENDS_AT 0.35
#define FINAL_ENDS_AT 0.88
#define REFERENCE_SHARE 0.08

#define HEAT_PASS_SECONDS 0.04
#define SHORTEST_SAMPLE 0.004
#define LARGEST_SAMPLE (2048 * MIB)
#define FINALISTS 14
#define HOPELESS 1.6 /* times the best cost */
#define PLANNED_ROUNDS 10
#define FEWEST_ROUNDS 3
#define MOST_ROUNDS 60
/* A difference below the first is a tie however certain; one above the second is none however uncertain. */
#define TOO_CLOSE_TO_MATTER 1.015
#define TOO_FAR_TO_TIE 1.03

static double share_used(const race *event) {
    return (wall_clock() - event->start) / event->budget;
}

static bool stays_in(entrant *one, pass_outcome outcome, const splitscan_error *error) {
    if (outcome != PASS_RIGHT) {
        one->racing = false;
        one->wrong = outcome != PASS_UNAVAILABLE;
        one->problem = printable(error->message);
    }
    return one->racing;
}

/* Returns the cost. *spent grows by the time that it all took, eviction included. */
static double run_once(const race *event, entrant *one, double *spent) {
    pass_time time;
    splitscan_error error;
    double start = wall_clock();
    stays_in(one, time_passes(&one->runner, SHORTEST_SAMPLE, &time, &error), &error);
    *spent += wall_clock() - start;
    return event->by_cpu_time ? time.cpu : time.wall;
}

/* Returns the seconds that the reference took. */
static double resample(workload *work, uint64_t size) {
    double start = wall_clock();
    workload_sample(work, size);
    workload_solve(work);
    return wall_clock() - start;
}

/* The better of two passes, since one stall must not make a tiny sample look long enough. */
static double time_default(race *event) {
    pass_time times[2];
    splitscan_error error;
    for (size_t i = 0; i < COUNT_OF(times); i++)
        if (time_passes(&event->entrants[0].runner, 0, &times[i], &error) != PASS_RIGHT)
            die(STATUS_FAILURE, "%s", error.message);
    return MIN(times[0].wall, times[1].wall);
}

/* Grows the sample until a pass is long enough that setting up a ring and its buffers does not decide it. */
static double size_heat(race *event) {
    for (uint64_t size = MIB;; size *= 2) {
        double reference_seconds = resample(event->work, size);
        double enough = MIN(HEAT_PASS_SECONDS, event->budget / 12 / (double)event->count);
        if (!event->work->is_sample || size >= 128 * MIB || time_default(event) >= enough)
            return reference_seconds;
    }
}

/* A small sample is unfair to many threads, so each is ranked only among those with as many as it has. */
static void choose_finalists(race *event) {
    size_t thread_counts = 0;
    for (unsigned threads = event->entrants[0].runner.threads; threads; threads /= 2)
        thread_counts++;
    for (entrant *one = event->entrants + 1; one < event->entrants + event->count; one++) {
        size_t ahead = 0;
        bool hopeless = one->heat_cost == 0;
        for (const entrant *other = event->entrants; other < event->entrants + event->count; other++) {
            if (other->problem || other->heat_cost == 0 || other->runner.threads != one->runner.threads)
                continue;
            ahead += other->heat_cost < one->heat_cost;
            hopeless |= other->heat_cost * HOPELESS < one->heat_cost;
        }
        one->racing &= !hopeless && ahead < MAX(FINALISTS / MAX(thread_counts, 1), 2);
    }
}

/* Each keeps its best of up to three passes. Returns the seconds that a round of the finalists took. */
static double run_heat(race *event) {
    double *spent = checked(calloc(event->count, sizeof *spent));
    double best = INFINITY;
    for (int lap = 0; lap < 3; lap++) {
        for (size_t i = 0; i < event->count && (i + (size_t)lap == 0 || share_used(event) < HEAT_ENDS_AT);
             i++) {
            entrant *one = &event->entrants[i];
            if (!one->racing || (lap > 0 && one->heat_cost > 3 * HOPELESS * best))
                continue;
            show_progress("heat: %s", one->runner.name);
            spent[i] = 0;
            double cost = run_once(event, one, &spent[i]);
            one->heat_cost = lap ? MIN(one->heat_cost, cost) : cost;
            best = one->racing ? MIN(best, cost) : best;
        }
    }
    choose_finalists(event);
    double round_seconds = 0;
    for (size_t i = 0; i < event->count; i++)
        round_seconds += event->entrants[i].racing ? spent[i] : 0;
    free(spent);
    return round_seconds;
}

interval cost_ratio(const entrant *a, const entrant *b) {
    return paired_ratio(a->costs, b->costs, MIN(a->rounds, b->rounds), RACE_CONFIDENCE);
}

entrant *race_fastest(const race *event) {
    entrant *fastest = NULL;
    for (entrant *one = event->entrants; one < event->entrants + event->count; one++)
        if (one->racing && (!fastest || cost_ratio(one, fastest).estimate < 1))
            fastest = one;
    return fastest;
}

bool is_tied(const entrant *other, const entrant *fastest) {
    interval ratio = cost_ratio(other, fastest);
    return ratio.estimate < TOO_CLOSE_TO_MATTER || ratio.low <= 1;
}

/* The default always stays, since the winner's lead is measured against it. Returns whether another round
 * could still change the winner. */
static bool drop_losers(race *event) {
    const entrant *fastest = race_fastest(event);
    bool undecided = false;
    for (entrant *one = event->entrants; one < event->entrants + event->count; one++) {
        if (!one->racing || one == fastest)
            continue;
        interval ratio = cost_ratio(one, fastest);
        bool behind = ratio.low > TOO_FAR_TO_TIE;
        undecided |= !behind && ratio.high > TOO_FAR_TO_TIE;
        one->racing = !behind || one == event->entrants;
    }
    return undecided;
}

static void run_final(race *event) {
    double round_seconds = 0;
    for (size_t round = 1; round <= MOST_ROUNDS; round++) {
        if (round > FEWEST_ROUNDS && share_used(event) + round_seconds / event->budget > FINAL_ENDS_AT)
            return;
        show_progress("final: round %zu", round);
        round_seconds = 0;
        for (size_t i = 0; i < event->count; i++) {
            entrant *one = &event->entrants[round % 2 ? i : event->count - 1 - i];
            if (!one->racing)
                continue;
            double cost = run_once(event, one, &round_seconds);
            if (one->racing)
                *APPEND(one->costs, one->rounds) = cost;
        }
        if (round >= FEWEST_ROUNDS && !drop_losers(event) && round >= PLANNED_ROUNDS)
            return;
    }
}

void race_run(race *event) {
    double reference_seconds = size_heat(event);
    double round_seconds = run_heat(event);
    double seconds_left = (FINAL_ENDS_AT - REFERENCE_SHARE - share_used(event)) * event->budget;
    double growth = MIN(seconds_left / (PLANNED_ROUNDS * round_seconds),
                        REFERENCE_SHARE * event->budget / reference_seconds);
    if (event->work->is_sample && growth > 1)
        resample(event->work,
                 (uint64_t)MIN(growth * (double)workload_stored_bytes(event->work), (double)LARGEST_SAMPLE));
    run_final(event);
    clear_progress();
}

const entrant *race_winner(race *event) {
    for (const entrant *fastest; (fastest = race_fastest(event));) {
        entrant *simplest = event->entrants;
        while (!simplest->racing || !is_tied(simplest, fastest) ||
               cost_ratio(simplest, fastest).estimate > TOO_FAR_TO_TIE)
            simplest++;
        splitscan_error error;
        if (stays_in(simplest, library_pass(&simplest->runner, true, &error), &error))
            return simplest;
    }
    return NULL;
}
