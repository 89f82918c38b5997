/* Trimmed means, with intervals from Student's distribution. */
#include "analysis/statistics.h"

#include "common/memory.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static int compare_doubles(const void *left, const void *right) {
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

static double *sorted_copy(const double *values, size_t count) {
    double *sorted = memcpy(checked(calloc(count, sizeof *sorted)), values, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_doubles);
    return sorted;
}

double quantile(const double *values, size_t count, double share) {
    double *sorted = sorted_copy(values, count);
    double place = share * (double)(count - 1);
    size_t below = (size_t)place;
    double result =
        sorted[below] + (place - (double)below) * (sorted[MIN(below + 1, count - 1)] - sorted[below]);
    free(sorted);
    return result;
}

/* The weight of Student's distribution within sqrt(degrees) * tan(angle) of 0. For whole degrees of freedom
 * it is a finite series in the cosine. */
static double student_weight(size_t degrees, double angle) {
    bool odd = degrees % 2;
    double term = odd ? cos(angle) : 1;
    double sum = 0;
    for (size_t k = odd; k + 2 <= degrees; k += 2) {
        sum += term;
        term *= cos(angle) * cos(angle) * (double)(k + 1) / (double)(k + 2);
    }
    return odd ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
}

double student_critical_value(size_t degrees_of_freedom, double confidence) {
    double low = 0;
    double high = M_PI_2;
    for (int i = 0; i < 52; i++) {
        double middle = (low + high) / 2;
        *(student_weight(degrees_of_freedom, middle) < confidence ? &low : &high) = middle;
    }
    return sqrt((double)degrees_of_freedom) * tan(high);
}

interval trimmed_mean(const double *values, size_t count, double confidence) {
    if (count == 1)
        return values[0] == 0 ? (interval){0, 0, 0} : (interval){values[0], -INFINITY, INFINITY};
    double *sorted = sorted_copy(values, count);
    size_t cut = count / 5;
    size_t kept = count - 2 * cut;
    double mean = 0;
    for (size_t i = cut; i < count - cut; i++)
        mean += sorted[i] / (double)kept;
    double winsorised_mean = 0;
    for (size_t i = 0; i < count; i++) {
        sorted[i] = sorted[MIN(MAX(i, cut), count - cut - 1)];
        winsorised_mean += sorted[i] / (double)count;
    }
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += (sorted[i] - winsorised_mean) * (sorted[i] - winsorised_mean);
    free(sorted);
    double margin =
        student_critical_value(kept - 1, confidence) * sqrt(squares / (double)(kept * (kept - 1)));
    return (interval){mean, mean - margin, mean + margin};
}

interval paired_ratio(const double *a, const double *b, size_t count, double confidence) {
    double *logs = checked(calloc(count, sizeof *logs));
    for (size_t i = 0; i < count; i++)
        logs[i] = log(b ? a[i] / b[i] : a[i]);
    interval mean = trimmed_mean(logs, count, confidence);
    free(logs);
    return (interval){exp(mean.estimate), exp(mean.low), exp(mean.high)};
}

interval typical_value(const double *values, size_t count, double confidence) {
    return paired_ratio(values, NULL, count, confidence);
}
