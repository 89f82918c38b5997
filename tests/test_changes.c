/* How often changes are found in simulated histories, and how often noise is taken for one. */
#include "analysis/changes.h"

#include "support.h"

#include <math.h>
#include <stdlib.h>

#define HISTORIES 200
#define MOST_RUNS 200

typedef struct {
    size_t runs;
    double noise;      /* between runs, as a share; the samples of one run agree far better */
    double busy_share; /* of runs that a busy machine slows by 10% to 40% */
    size_t step_from;  /* the runs from here up to step_until are `step` times as fast */
    size_t step_until;
    double step;
} simulation;

static double uniform(void) {
    static unsigned short state[3] = {1, 2, 3};
    return erand48(state);
}

static double normal(void) {
    double radius = sqrt(-2 * log(1 - uniform()));
    return radius * cos(2 * M_PI * uniform());
}

static change_list simulate(simulation history, size_t rows) {
    interval speeds[MOST_RUNS];
    for (size_t i = 0; i < history.runs; i++) {
        double speed = 1e9 * exp(history.noise * normal());
        if (uniform() < history.busy_share)
            speed *= 0.9 - 0.3 * uniform();
        if (i >= history.step_from && i < history.step_until)
            speed *= history.step;
        speeds[i] = (interval){speed, speed / 1.002, speed * 1.002};
    }
    return find_changes(speeds, history.runs, rows);
}

/* Of pages with ten rows, those that mark anything. */
static size_t false_alarms(simulation history) {
    const size_t rows = 10;
    size_t alarms = 0;
    for (int page = 0; page < HISTORIES; page++) {
        size_t marks = 0;
        for (size_t row = 0; row < rows; row++) {
            change_list changes = simulate(history, rows);
            marks += changes.count;
            free(changes.items);
        }
        alarms += marks > 0;
    }
    return alarms;
}

/* Histories in which just the step's two ends are marked, each at its very run. */
static size_t exact_finds(simulation history) {
    size_t ends = history.step_until < history.runs ? 2 : 1;
    size_t finds = 0;
    for (int i = 0; i < HISTORIES; i++) {
        change_list changes = simulate(history, 10);
        finds += changes.count == ends && changes.items[0].at == history.step_from &&
                 (ends == 1 || changes.items[1].at == history.step_until);
        free(changes.items);
    }
    return finds;
}

TEST(noise_is_seldom_marked) {
    const size_t lengths[] = {6, 10, 30, MOST_RUNS};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        assert_in_range(false_alarms((simulation){lengths[i], .noise = 0.1}), 0, HISTORIES / 20);
        assert_in_range(false_alarms((simulation){lengths[i], .noise = 0.02, .busy_share = 0.05}), 0,
                        HISTORIES / 20);
    }
}

TEST(steps_are_marked_at_their_run) {
    const simulation histories[] = {
        {6, 0.01, 0, 3, 6, 0.7},
        {30, 0.01, 0, 27, 30, 0.9},
        {MOST_RUNS, 0.015, 0, 120, MOST_RUNS, 1.1},
        {MOST_RUNS, 0.015, 0, 50, 60, 0.85},
    };
    for (size_t i = 0; i < COUNT_OF(histories); i++)
        assert_in_range(exact_finds(histories[i]), HISTORIES * 19 / 20, HISTORIES);
}

TEST(small_or_short_steps_are_not_marked) {
    assert_int_equal(false_alarms((simulation){30, 0.001, 0, 15, 30, 0.97}), 0);
    assert_int_equal(false_alarms((simulation){30, 0.005, 0, 28, 30, 0.5}), 0);
}

RUN_TESTS(CASE(noise_is_seldom_marked), CASE(steps_are_marked_at_their_run),
          CASE(small_or_short_steps_are_not_marked))
