#include "analysis/verdict.h"

#include "support.h"

#include <math.h>

TEST(critical_values_match_the_printed_tables) {
    const double known[][3] = {{1, 0.95, 12.706}, {2, 0.95, 4.303},   {3, 0.99, 5.841},  {5, 0.95, 2.571},
                               {10, 0.95, 2.228}, {10, 0.999, 4.587}, {30, 0.99, 2.750}, {120, 0.90, 1.658}};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        assert_true(fabs(student_critical_value((size_t)known[i][0], known[i][1]) - known[i][2]) < 0.0006);
}

TEST(quantiles_interpolate) {
    const double values[] = {40, 10, 30, 20};
    assert_true(quantile(values, 4, 0) == 10 && quantile(values, 4, 0.5) == 25 &&
                quantile(values, 4, 1) == 40);
    assert_true(quantile(values, 4, 0.25) == 17.5);
}

/* 3 to 8 are kept. Winsorised, the squares sum to 42.5, so the margin is 2.5706 * sqrt(42.5 / 30). */
TEST(a_trimmed_mean_worked_out_in_full) {
    interval mean = trimmed_mean((double[]){1000, 9, 8, 7, 6, 5, 4, 3, 2, -50}, 10, 0.95);
    assert_true(fabs(mean.estimate - 5.5) < 1e-9 && fabs(mean.high - 8.5596) < 1e-3 &&
                fabs(mean.low - 2.4404) < 1e-3);
    assert_true(isinf(trimmed_mean((double[]){1}, 1, 0.95).high));
}

static double noise(double size) {
    double sum = -6;
    for (int i = 0; i < 12; i++)
        sum += (double)random_below(1 << 20) / (1 << 20);
    return exp(size * sum);
}

TEST(intervals_cover_the_truth_as_often_as_they_claim) {
    size_t covered = 0;
    for (int trial = 0; trial < 2000; trial++) {
        double a[12];
        double b[12];
        for (size_t i = 0; i < COUNT_OF(a); i++) {
            b[i] = noise(0.3);
            a[i] = 1.2 * b[i] * noise(0.05);
        }
        interval ratio = paired_ratio(a, b, COUNT_OF(a), 0.95);
        covered += ratio.low <= 1.2 && 1.2 <= ratio.high;
    }
    assert_in_range(covered, 1850, 1945);
}

static verdict_kind verdict_for(double slowdown, double wobble, size_t other_rows) {
    comparison all = {.threshold = 0.05};
    judged_row *row = comparison_row(&all, "row");
    for (int i = 0; i < 10; i++)
        add_pair(row, slowdown * (i % 2 ? wobble : 1 / wobble), 1);
    all.count += other_rows;
    judge_pairs(&all, row, 1);
    all.count = 1;
    verdict_kind verdict = row->verdict;
    assert_int_equal(summarise_comparison(&all).status, verdict == VERDICT_REGRESSION  ? 1
                                                        : verdict == VERDICT_UNDECIDED ? 3
                                                                                       : 0);
    comparison_free(&all);
    return verdict;
}

TEST(a_regression_is_both_significant_and_large) {
    assert_int_equal(verdict_for(1.00, 1.01, 0), VERDICT_SAME);
    assert_int_equal(verdict_for(0.80, 1.01, 0), VERDICT_FASTER);
    assert_int_equal(verdict_for(1.03, 1.001, 0), VERDICT_SLIGHTLY_SLOWER);
    assert_int_equal(verdict_for(1.00, 1.2, 0), VERDICT_UNDECIDED);
    assert_int_equal(verdict_for(1.10, 1.04, 0), VERDICT_REGRESSION);
    assert_int_equal(verdict_for(1.10, 1.04, 99), VERDICT_UNDECIDED);
}

TEST(a_row_passes_only_if_its_interval_excludes_the_threshold) {
    assert_int_equal(verdict_for(1.045, 1.01, 0),
                     VERDICT_UNDECIDED); /* surely slower, and perhaps by over 5% */
    assert_int_equal(verdict_for(1.035, 1.01, 0), VERDICT_SLIGHTLY_SLOWER);
    assert_int_equal(verdict_for(1.035, 1.01, 99), VERDICT_SAME); /* other rows make it no harder to pass */
}

/* In how many of 1,000 comparisons of 20 noisy rows the exit status is this one. The first row has the
 * slowdown. */
static size_t comparisons_ending_with(int status, double slowdown, double noise_size) {
    size_t found = 0;
    for (int trial = 0; trial < 1000; trial++) {
        comparison all = {.threshold = 0.05};
        for (char name[] = "a"; all.count < 20; name[0]++) {
            judged_row *row = comparison_row(&all, name);
            for (int i = 0; i < 12; i++)
                add_pair(row, (all.count == 1 ? slowdown : 1) * noise(noise_size), 1);
        }
        for (size_t i = 0; i < all.count; i++)
            judge_pairs(&all, &all.rows[i], 1);
        found += summarise_comparison(&all).status == status;
        comparison_free(&all);
    }
    return found;
}

/* About 10 and 50 are expected; the bounds allow for chance. */
TEST(false_alarms_and_misses_are_as_rare_as_claimed) {
    assert_in_range(comparisons_ending_with(1, 1, 0.2), 1, 28);
    assert_in_range(comparisons_ending_with(0, 1.05, 0.01), 20, 85);
}

RUN_TESTS(CASE(a_row_passes_only_if_its_interval_excludes_the_threshold),
          CASE(false_alarms_and_misses_are_as_rare_as_claimed),
          CASE(critical_values_match_the_printed_tables), CASE(quantiles_interpolate),
          CASE(a_trimmed_mean_worked_out_in_full), CASE(intervals_cover_the_truth_as_often_as_they_claim),
          CASE(a_regression_is_both_significant_and_large))
