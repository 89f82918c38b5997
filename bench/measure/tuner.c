/* The stages of the search for the fastest candidate. */
#include "measure/tuner.h"

#include "analysis/advice.h"
#include "common/progress.h"
#include "measure/page_cache.h"
#include "measure/timing.h"
#include "subjects/library.h"
#include "system/clock.h"

#include <math.h>

/* The constants were chosen for `bench/calibrate pick` on a virtual machine with two cores. These are shares
 * of the budget. */
#define EXAMINING_SHARE 0.08
#define TRIAL_ENDS_AT 0.35
#define COMPARISON_ENDS_AT 0.68
#define CONFIRMATION_ENDS_AT 0.84
#define THREADS_END_AT 0.9
#define DRAWING_SHARE 0.06

/* Seconds for a pass. A shorter one is decided by setting up threads, rings and buffers. */
#define SHORTEST_PASS 0.008
#define TRIAL_PASS 0.02
#define WARM_PASS 0.08
#define COLD_PASS 1.0
#define SHORTEST_TIMING 0.004

#define LARGEST_SAMPLE (2048.0 * MIB)
#define TRIAL_PASSES 3
#define FAR_SLOWER 1.4 /* times the best cost */
#define SHORTLIST_SIZE 10
#define FEWEST_ROUNDS 5
#define PLANNED_ROUNDS 12
#define MOST_ROUNDS 24
#define CONFIRMATION_ROUNDS 20
#define THREAD_ROUNDS 6
#define CODEC_ROUNDS 3
/* The comparison ends once no candidate can lead the best by this much. */
#define LARGEST_LOSS 1.04
/* Within this of the fastest, the simpler candidate is taken. */
#define AS_FAST 1.01
/* A file may be cut and then written again with the same bytes. */
#define TRIES_AFTER_CHANGE 3

static bool has_stopped(const tuner *tuning) {
    return tuning->lost_input || tuning->not_cold;
}

static double seconds_until(const tuner *tuning, double share) {
    return tuning->settings.start + share * tuning->settings.budget - wall_clock();
}

static void check_sample(tuner *tuning) {
    tuning->lost_input = !tuning->sample.work.bytes || is_listing_stale(tuning->sample.input);
}

/* Returns the seconds that it took. */
static double draw(tuner *tuning, double share) {
    double start = wall_clock();
    sample_draw(&tuning->sample, share);
    check_sample(tuning);
    return wall_clock() - start;
}

/* With no `time`, the pass checks every value instead. */
static pass_outcome run_pass(tuner *tuning, const candidate *one, pass_time *time, splitscan_error *error) {
    subject timed = {one->name, INTERFACE_JOB, one->threads, .work = &tuning->sample.work,
                     .pass = library_pass};
    error->status = SPLITSCAN_OK;
    if (!time)
        return library_pass(&timed, true, error);
    return time_passes(&timed, tuning->settings.cold ? 0 : SHORTEST_TIMING, time, error);
}

/* False if the candidate has a problem, or the work has stopped. A pass that goes wrong because a file has
 * changed is no fault of the candidate, and is run again without that file. */
static bool read_sample(tuner *tuning, candidate *one, pass_time *time) {
    for (int tries = 1; !has_stopped(tuning) && !one->problem; tries++) {
        if (tuning->settings.cold)
            tuning->not_cold = try_evict(&tuning->sample.work);
        if (tuning->not_cold)
            return false;
        splitscan_error error;
        pass_outcome outcome = run_pass(tuning, one, time, &error);
        if (outcome == PASS_RIGHT)
            return true;
        bool has_dropped = outcome != PASS_UNAVAILABLE && sample_drop_changed(&tuning->sample);
        if (has_dropped) {
            check_sample(tuning);
        } else if (error.status == SPLITSCAN_ERROR_CHANGED) {
            tuning->lost_input = tries >= TRIES_AFTER_CHANGE;
        } else {
            one->is_active = false;
            one->is_wrong = outcome != PASS_UNAVAILABLE;
            one->problem = format_text("%s", error.message);
        }
    }
    return false;
}

/* Adds to the candidate's costs. */
static void time_candidate(tuner *tuning, candidate *one) {
    pass_time time;
    bool is_timed = read_sample(tuning, one, &time);
    if (!is_timed)
        return;
    double gigabytes = (double)tuning->sample.work.bytes / 1e9;
    size_t count = one->costs.count;
    *APPEND(one->costs.cpu, count) = time.cpu / gigabytes;
    *APPEND(one->costs.wall, one->costs.count) = time.wall / gigabytes;
}

static const double *costs_of(const tuner *tuning, const candidate *one) {
    return tuning->settings.by_cpu_time ? one->costs.cpu : one->costs.wall;
}

/* The cost of `a` over that of `b`, from the rounds that both ran. */
static interval cost_ratio(const tuner *tuning, const candidate *a, const candidate *b) {
    return paired_ratio(costs_of(tuning, a), costs_of(tuning, b), MIN(a->costs.count, b->costs.count),
                        LEAD_CONFIDENCE);
}

static void forget_costs(tuner *tuning) {
    FOR_EACH_CANDIDATE (one, &tuning->candidates)
        one->costs.count = 0;
}

/* The better of two passes, since one stall must not make a tiny sample look long enough. */
static double pass_seconds(tuner *tuning, candidate *one) {
    double best = INFINITY;
    for (int i = 0; i < 2; i++) {
        pass_time time;
        bool is_timed = read_sample(tuning, one, &time);
        best = is_timed ? MIN(best, time.wall) : best;
    }
    return best;
}

/* How many times larger the sample may get. `drawing` is the seconds that the present one took to draw. */
static double room_to_grow(const tuner *tuning, double drawing) {
    if (tuning->sample.share >= 1)
        return 1;
    return MIN(DRAWING_SHARE * tuning->settings.budget / drawing,
               LARGEST_SAMPLE / (double)sample_totals(&tuning->sample, NULL).bytes);
}

/* Grows the sample until a pass takes about that long. Returns the seconds that it took to draw. */
static double size_sample(tuner *tuning, candidate *one, double seconds) {
    for (double share = smallest_share(&tuning->sample);;) {
        double drawing = draw(tuning, share);
        double wanted = MAX(seconds, SHORTEST_PASS) / pass_seconds(tuning, one);
        double growth = MIN(wanted, room_to_grow(tuning, drawing));
        if (has_stopped(tuning) || growth < 1.5)
            return drawing;
        share = tuning->sample.share * MIN(growth, 8);
    }
}

/* A small sample is unfair to many threads, so fewer threads never put a candidate out. */
static bool is_promising(const tuner *tuning, const candidate *one) {
    size_t ahead = 0;
    FOR_EACH_CANDIDATE (other, &tuning->candidates) {
        if (other->problem || other->trial_cost == 0 || other->threads < one->threads)
            continue;
        if (other->trial_cost * FAR_SLOWER < one->trial_cost)
            return false;
        ahead += other->trial_cost < one->trial_cost;
    }
    return one->trial_cost > 0 && ahead < SHORTLIST_SIZE;
}

static bool is_default(const tuner *tuning, const candidate *one) {
    return one == tuning->candidates.items;
}

/* Each keeps its best pass. All get two, since one may have stalled. */
static void run_trial(tuner *tuning) {
    for (size_t pass = 0; pass < TRIAL_PASSES; pass++) {
        FOR_EACH_CANDIDATE (one, &tuning->candidates) {
            bool has_time = seconds_until(tuning, TRIAL_ENDS_AT) > 0;
            if (!is_default(tuning, one) && (!has_time || (pass > 1 && !is_promising(tuning, one))))
                continue;
            show_progress("short run %zu of %d: %s", pass + 1, TRIAL_PASSES, one->name);
            time_candidate(tuning, one);
            one->trial_cost = one->costs.count ? quantile(costs_of(tuning, one), one->costs.count, 0) : 0;
        }
    }
    FOR_EACH_CANDIDATE (one, &tuning->candidates)
        one->is_active &= is_default(tuning, one) || is_promising(tuning, one);
}

/* Every other round runs backward, so that no candidate always follows the same one. Returns its seconds. */
static double run_round(tuner *tuning, size_t round) {
    const candidate_list *list = &tuning->candidates;
    double start = wall_clock();
    for (size_t i = 0; i < list->count; i++) {
        candidate *one = &list->items[round % 2 ? i : list->count - 1 - i];
        if (one->is_active)
            time_candidate(tuning, one);
    }
    return wall_clock() - start;
}

typedef struct {
    const char *title;
    size_t fewest_rounds;
    size_t most_rounds;
    double ends_at;
    bool (*is_decided)(tuner *tuning); /* may be NULL */
} stage;

static void run_stage(tuner *tuning, stage plan) {
    forget_costs(tuning);
    for (size_t round = 1; round <= plan.most_rounds; round++) {
        show_progress("%s, round %zu", plan.title, round);
        double seconds = run_round(tuning, round);
        if (has_stopped(tuning))
            return;
        if (round < plan.fewest_rounds)
            continue;
        bool is_decided = plan.is_decided && plan.is_decided(tuning);
        if (is_decided || seconds > seconds_until(tuning, plan.ends_at))
            return;
    }
}

static void grow_for_comparison(tuner *tuning, double drawing) {
    double round_seconds = run_round(tuning, 1);
    double seconds_left = seconds_until(tuning, COMPARISON_ENDS_AT - DRAWING_SHARE);
    double default_seconds = pass_seconds(tuning, tuning->candidates.items);
    double growth = MIN(seconds_left / (PLANNED_ROUNDS * round_seconds),
                        (tuning->settings.cold ? COLD_PASS : WARM_PASS) / default_seconds);
    growth = MIN(growth, room_to_grow(tuning, drawing));
    if (!has_stopped(tuning) && growth > 1.2)
        draw(tuning, tuning->sample.share * growth);
}

static candidate *fastest_active(const tuner *tuning) {
    candidate *fastest = NULL;
    FOR_EACH_CANDIDATE (one, &tuning->candidates)
        if (one->is_active && (!fastest || cost_ratio(tuning, one, fastest).estimate < 1))
            fastest = one;
    return fastest;
}

/* The simplest active candidate that is about as fast as any, or NULL. */
static candidate *best_active(const tuner *tuning) {
    const candidate *fastest = fastest_active(tuning);
    FOR_EACH_CANDIDATE (one, &tuning->candidates) {
        double allowed = is_default(tuning, one) ? SMALLEST_USEFUL_LEAD : AS_FAST;
        if (one->is_active && cost_ratio(tuning, one, fastest).estimate <= allowed)
            return one;
    }
    return NULL;
}

/* Drops those that cannot be much faster than the best, and are slower so far. */
static bool narrow_comparison(tuner *tuning) {
    const candidate *best = best_active(tuning);
    bool is_decided = true;
    FOR_EACH_CANDIDATE (one, &tuning->candidates) {
        if (!one->is_active || one == best)
            continue;
        interval lead = cost_ratio(tuning, best, one);
        is_decided &= lead.high < LARGEST_LOSS;
        one->is_active = is_default(tuning, one) || lead.estimate > 1 || lead.high > AS_FAST;
    }
    return is_decided;
}

/* The best that also gives every value rightly, or NULL. */
static candidate *best_verified(tuner *tuning) {
    while (!has_stopped(tuning)) {
        candidate *best = best_active(tuning);
        bool is_right = best && read_sample(tuning, best, NULL);
        if (is_right || !best)
            return best;
    }
    return NULL;
}

/* The number of rounds does not depend on their outcome, which keeps the interval honest. */
static void confirm_choice(tuner *tuning) {
    candidate *usual = tuning->candidates.items;
    candidate *challenger = tuning->choice;
    if (challenger != usual)
        read_sample(tuning, usual, NULL);
    if (challenger == usual || usual->problem)
        return;
    FOR_EACH_CANDIDATE (one, &tuning->candidates)
        one->is_active = one == usual || one == challenger;
    run_stage(tuning, (stage){"timing the best against the default", FEWEST_ROUNDS, CONFIRMATION_ROUNDS,
                              CONFIRMATION_ENDS_AT, NULL});
    if (has_stopped(tuning) || usual->problem)
        return;
    tuning->choice = usual;
    if (challenger->problem)
        return;
    tuning->challenger = challenger;
    tuning->lead = cost_ratio(tuning, usual, challenger);
    if (is_worth_switching(tuning->lead))
        tuning->choice = challenger;
}

static void time_thread_counts(tuner *tuning) {
    FOR_EACH_CANDIDATE (one, &tuning->candidates)
        one->is_active = is_like_choice(tuning, one);
    run_stage(tuning, (stage){"timing each thread count", 2, THREAD_ROUNDS, THREADS_END_AT, NULL});
}

static tuner tuner_new(input_files *input, const char *codec, tuner_settings settings, unsigned threads) {
    return (tuner){.settings = settings,
                   .sample = {input, codec, threads,
                              .work = {.name = settings.name, .hashes_values = settings.hashes_values}}};
}

/* Gives no figure if the codec's files hold no text, or fail. */
static void time_codec(tuner *tuning, const char *codec, double seconds) {
    tuner alone = tuner_new(tuning->sample.input, codec, tuning->settings, tuning->choice->threads);
    candidate choice = {.name = format_text("%s", tuning->choice->name), .threads = tuning->choice->threads};
    size_sample(&alone, &choice, seconds);
    for (int round = 0; round < CODEC_ROUNDS; round++)
        time_candidate(&alone, &choice);
    if (choice.costs.count)
        *APPEND(tuning->codec_speeds, tuning->codec_count) =
            (codec_speed){codec, 1e9 / quantile(choice.costs.wall, choice.costs.count, 0.5)};
    if (choice.is_wrong) {
        tuning->choice->is_wrong = true;
        tuning->choice->problem = format_text("%s", choice.problem);
    }
    candidate_free(&choice);
    tuner_free(&alone);
}

static void time_codecs(tuner *tuning) {
    const text_list *codecs = &tuning->sample.input->codecs;
    /* Drawing the sample and the passes that size it cost about this many passes. */
    const double passes = 20;
    double seconds = MIN(TRIAL_PASS, seconds_until(tuning, 1) / passes / (double)codecs->count);
    for (size_t i = 0; i < codecs->count && !tuning->choice->problem; i++)
        if (input_totals(tuning->sample.input, codecs->items[i]).files)
            time_codec(tuning, codecs->items[i], seconds);
    /* Those samples may have reached damage in every file that the choice was made on. */
    if (!sample_totals(&tuning->sample, NULL).files)
        draw(tuning, tuning->sample.share);
}

static void choose(tuner *tuning) {
    double trial_pass = TRIAL_ENDS_AT * tuning->settings.budget / (double)(5 * tuning->candidates.count);
    double drawing = size_sample(tuning, tuning->candidates.items, MIN(TRIAL_PASS, trial_pass));
    run_trial(tuning);
    grow_for_comparison(tuning, drawing);
    run_stage(tuning, (stage){"comparing the best candidates", FEWEST_ROUNDS, MOST_ROUNDS, COMPARISON_ENDS_AT,
                              narrow_comparison});
    tuning->choice = best_verified(tuning);
    if (tuning->choice)
        confirm_choice(tuning);
}

tuner tune(input_files *input, tuner_settings settings) {
    candidate_list candidates = list_candidates(input->options.threads);
    tuner tuning = tuner_new(input, NULL, settings, candidates.most_threads);
    tuning.candidates = candidates;
    examine_largest_files(input, wall_clock() + EXAMINING_SHARE * settings.budget);
    choose(&tuning);
    if (tuning.choice)
        time_thread_counts(&tuning);
    if (tuning.choice && !has_stopped(&tuning))
        time_codecs(&tuning);
    if (tuning.choice && tuning.choice->problem)
        tuning.choice = NULL;
    clear_progress();
    return tuning;
}

void tuner_free(tuner *tuning) {
    candidates_free(&tuning->candidates);
    sample_free(&tuning->sample);
    free(tuning->not_cold);
    free(tuning->codec_speeds);
}
