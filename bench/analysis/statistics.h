/* Quantiles, and estimates with their intervals. */
#pragma once

#include <stddef.h>

/* Interpolates between the sorted values. `count` is at least 1. */
double quantile(const double *values, size_t count, double share);

/* The t for which Student's distribution has this much of its weight in [-t, t]. */
double student_critical_value(size_t degrees_of_freedom, double confidence);

typedef struct {
    double estimate;
    double low;
    double high;
} interval;

/* The mean without the lowest and highest fifth, and Tukey and McLaughlin's interval for it. A few samples
 * that a busy machine has spoiled move neither. One value gives no bounds, unless it is exactly 0. */
interval trimmed_mean(const double *values, size_t count, double confidence);

/* The same on a logarithmic scale, for rates. */
interval typical_value(const double *values, size_t count, double confidence);
/* Likewise for a[i] / b[i], where each pair was measured close in time. */
interval paired_ratio(const double *a, const double *b, size_t count, double confidence);
