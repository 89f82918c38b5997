/* Drawing SVG. Speeds are given in bytes a second, and drawn in GB/s. Each call writes one image, and frees
 * its chart's arrays. */
#pragma once

#include "analysis/statistics.h"

#include <stdbool.h>
#include <stdio.h>

typedef enum {
    COLOUR_BACKEND,
    COLOUR_PEER,
    COLOUR_CEILING,
    COLOUR_COLD,
    COLOUR_USER
} chart_colour;

typedef struct {
    const char *label;
    interval value;
    const double *samples;
    size_t sample_count;
    chart_colour colour;
    bool starts_cluster;
} chart_bar;

typedef struct {
    const char *title;
    chart_bar *bars;
    size_t count;
} bar_chart;

void draw_bars(FILE *out, bar_chart *chart);

typedef struct {
    size_t line;
    double x; /* above 0 */
    double y;
} chart_point;

/* The x axis is logarithmic. */
typedef struct {
    const char *title;
    const char *x_label;
    double tick_ratio; /* between the ticks of x */
    const char **lines;
    size_t line_count;
    chart_point *points;
    size_t point_count;
} line_chart;

void chart_add_point(line_chart *chart, const char *line, double x, double y);
void draw_lines(FILE *out, line_chart *chart);

typedef struct {
    size_t at; /* it stands before this run */
    const char *text;
    const char *hint; /* shows on hovering */
    bool is_bad;
} chart_mark;

/* One speed for each of at least two runs, evenly spaced. */
typedef struct {
    const char *title;
    const interval *speeds;
    size_t count;
    const char *ends[2][2]; /* two lines under the first run, and two under the last */
    chart_mark *marks;
    size_t mark_count;
} history_chart;

void draw_history(FILE *out, history_chart *chart);
