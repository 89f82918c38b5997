/* Whether a new build is slower than an old one. gate and compare both judge through this. */
#pragma once

#include "analysis/results.h"
#include "analysis/statistics.h"

#define DEFAULT_THRESHOLD 0.05
/* The chance that the lower bound of any row, at any look, is above its true value. */
#define FALSE_ALARM_RATE 0.01
/* The chance that the upper bound of one row, at any look, is below its true value. One slow row is enough to
 * keep a comparison from passing, so this need not be shared among the rows. */
#define MISS_RATE 0.05

typedef enum {
    VERDICT_SAME,
    VERDICT_FASTER,
    VERDICT_SLIGHTLY_SLOWER, /* the interval lies between no change and the threshold */
    VERDICT_ADDED,
    VERDICT_UNAVAILABLE, /* on both sides */
    VERDICT_UNDECIDED,
    VERDICT_REGRESSION,
    VERDICT_WRONG,
    VERDICT_VANISHED
} verdict_kind;

typedef struct {
    char *name;
    double *old_rates; /* in pairs */
    double *new_rates;
    size_t count;
    interval slowdown; /* the new time over the old */
    verdict_kind verdict;
    char *reason; /* for a verdict that the figures do not explain; or NULL */
} judged_row;

typedef struct {
    judged_row *rows;
    size_t count;
    double threshold;
} comparison;

/* Finds the row, or adds it as undecided. */
judged_row *comparison_row(comparison *all, const char *name);
void add_pair(judged_row *row, double old_rate, double new_rate);
/* Copies the reason, which may be NULL. */
void set_verdict(judged_row *row, verdict_kind verdict, const char *reason);

/* Gives the verdict that needs no statistics, if the row lacks a figure on either side. NULL stands for a
 * side that does not have it. Returns false if both sides have figures. */
bool judge_absence(comparison *all, const char *name, const result_row *old_row, const result_row *new_row);

bool has_figures(const judged_row *row);
/* Judges a row that has pairs. The confidence allows for every row being looked at `looks` times. */
void judge_pairs(const comparison *all, judged_row *row, size_t looks);
/* Whether more pairs could still change if the row passes. */
bool is_open(const comparison *all, const judged_row *row);
/* Whether a row has failed, and more pairs could not change that. */
bool has_surely_failed(const comparison *all);

typedef struct {
    size_t compared; /* rows with figures */
    size_t failed;
    size_t undecided;
    int status; /* for the program to exit with */
} comparison_summary;

comparison_summary summarise_comparison(const comparison *all);
void comparison_free(comparison *all);
