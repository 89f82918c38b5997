/* Bar charts, line charts and histories, as SVG. */
#include "report/charts.h"

#include "common/memory.h"
#include "report/texts.h"
#include "report/xml.h"
#include "system/for_each.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define WIDTH 420.0
#define TITLE_HEIGHT 28.0
#define BAR_PITCH 20.0
#define CLUSTER_GAP 8.0
#define CHARACTER_WIDTH 7.4
#define PLOT_HEIGHT 200.0
#define HISTORY_HEIGHT 110.0
#define MARK_WIDTH 34.0

/* The first five are those of chart_colour. They stay apart for colour-blind readers. */
static const char *const palette[] = {"#1b66c9", "#e08a00", "#8a93a3", "#56b4e9",
                                      "#009e73", "#cc79a7", "#d55e00", "#1c2330"};

/* Text past `longest` characters is cut; the whole of it shows on hovering. */
static void draw_text(FILE *out, double x, double y, const char *attributes, const char *text,
                      size_t longest) {
    size_t bytes = 0;
    for (size_t characters = 0; text[bytes]; bytes++) {
        characters += (text[bytes] & 0xc0) != 0x80;
        if (characters > longest)
            break;
    }
    fprintf(out, "<text x=\"%.1f\" y=\"%.1f\" %s>", x, y, attributes);
    put_xml(out, text[bytes] ? TEXT("%.*s…", (int)bytes, text) : text);
    if (text[bytes]) {
        fputs("<title>", out);
        put_xml(out, text);
        fputs("</title>", out);
    }
    fputs("</text>\n", out);
}

static void draw_line(FILE *out, double x1, double y1, double x2, double y2, const char *colour,
                      double width) {
    fprintf(out, "<path d=\"M%.1f %.1fL%.1f %.1f\" stroke=\"%s\" stroke-width=\"%g\"/>\n", x1, y1, x2, y2,
            colour, width);
}

static void begin_image(FILE *out, const char *title, double height) {
    fprintf(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %g %g\" role=\"img\" font-size=\"12\" "
        "font-family=\"system-ui,sans-serif\" fill=\"#1c2330\">\n<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
        WIDTH, height);
    draw_text(out, 4, 17, "font-size=\"13\" font-weight=\"600\"", title, 50);
}

/* Dots are the round ends of strokes of no length, so that hundreds make one short element. */
static void add_dot(FILE *out, double x, double y) {
    fprintf(out, "M%.1f %.1fh0", x, y);
}

static void begin_strokes(FILE *out, const char *colour, double width) {
    fprintf(out, "<path fill=\"none\" stroke=\"%s\" stroke-width=\"%.1f\" stroke-linecap=\"round\" d=\"",
            colour, width);
}

static void end_strokes(FILE *out) {
    fputs("\"/>\n", out);
}

/* The top of a value's interval, unless that is so wide that it would squeeze the chart. */
static double top_of(interval value) {
    return isfinite(value.high) ? MIN(value.high, 1.25 * value.estimate) : value.estimate;
}

/* Returns the x of the rightmost. Those past `largest` lie at that edge. */
static double draw_samples(FILE *out, const chart_bar *bar, double left, double scale, double largest,
                           double y) {
    double rightmost = left;
    begin_strokes(out, "#1c2330", 2.5);
    for (size_t i = 0; i < bar->sample_count; i++) {
        double x = left + scale * MIN(bar->samples[i], largest);
        add_dot(out, x, y);
        rightmost = MAX(rightmost, x);
    }
    end_strokes(out);
    return rightmost;
}

void draw_bars(FILE *out, bar_chart *chart) {
    const size_t longest_label = 28;
    double largest = 0;
    size_t label_length = 0;
    double height = TITLE_HEIGHT + 4;
    FOR_EACH (bar, chart->bars, chart->count) {
        largest = MAX(largest, top_of(bar->value));
        label_length = MAX(label_length, MIN(strlen(bar->label), longest_label));
        height += BAR_PITCH + bar->starts_cluster * CLUSTER_GAP;
    }
    double left = 14 + (double)label_length * CHARACTER_WIDTH;
    double scale = (WIDTH - left - 46) / largest;
    begin_image(out, chart->title, height);
    double y = TITLE_HEIGHT - BAR_PITCH;
    FOR_EACH (bar, chart->bars, chart->count) {
        y += BAR_PITCH + bar->starts_cluster * CLUSTER_GAP;
        interval value = bar->value;
        double high = left + scale * (isfinite(value.high) ? MIN(value.high, largest) : value.estimate);
        draw_text(out, left - 6, y + 11, "text-anchor=\"end\"", bar->label, longest_label);
        draw_line(out, left, y + 7, left + scale * value.estimate, y + 7, palette[bar->colour], 13);
        if (isfinite(value.high))
            draw_line(out, left + scale * value.low, y + 7, high, y + 7, "#1c2330", 2);
        double rightmost = draw_samples(out, bar, left, scale, largest, y + 16);
        draw_text(out, MAX(high, rightmost) + 5, y + 11, "", TEXT("%.3g", value.estimate / 1e9), 12);
    }
    fputs("</svg>\n", out);
    free(chart->bars);
}

void chart_add_point(line_chart *chart, const char *line, double x, double y) {
    size_t index = 0;
    while (index < chart->line_count && strcmp(chart->lines[index], line) != 0)
        index++;
    if (index == chart->line_count)
        *APPEND(chart->lines, chart->line_count) = line;
    *APPEND(chart->points, chart->point_count) = (chart_point){index, x, y / 1e9};
}

static int compare_points(const void *left, const void *right) {
    const chart_point *a = left;
    const chart_point *b = right;
    return a->line != b->line ? (a->line > b->line) - (a->line < b->line) : (a->x > b->x) - (a->x < b->x);
}

typedef struct {
    double x_low; /* logarithms */
    double x_high;
    double y_high;
    double height;
} axes;

static double x_at(const axes *frame, double x) {
    return 44 + (WIDTH - 68) * (log(x) - frame->x_low) / MAX(frame->x_high - frame->x_low, 1e-9);
}

static double y_at(const axes *frame, double y) {
    return TITLE_HEIGHT + 6 + frame->height * (1 - y / frame->y_high);
}

/* From 0. Rounds the frame's top up to a tick. */
static void draw_y_axis(FILE *out, axes *frame) {
    double power = pow(10, floor(log10(frame->y_high)));
    double step = frame->y_high > 5 * power ? 2 * power : frame->y_high > 2.5 * power ? power : power / 2;
    int steps = (int)ceil(frame->y_high / step);
    frame->y_high = steps * step;
    for (int i = 0; i <= steps; i++) {
        double y = y_at(frame, i * step);
        draw_line(out, 36, y, WIDTH - 12, y, "#dfe3ea", 1);
        draw_text(out, 32, y + 4, "text-anchor=\"end\"", TEXT("%g", i * step), 8);
    }
}

static axes draw_axes(FILE *out, const line_chart *chart) {
    axes frame = {INFINITY, -INFINITY, 0, PLOT_HEIGHT};
    FOR_EACH (point, chart->points, chart->point_count) {
        frame.x_low = MIN(frame.x_low, log(point->x));
        frame.x_high = MAX(frame.x_high, log(point->x));
        frame.y_high = MAX(frame.y_high, point->y);
    }
    draw_y_axis(out, &frame);
    double tick_log = log(chart->tick_ratio);
    for (int i = (int)ceil(frame.x_low / tick_log - 1e-9); i * tick_log <= frame.x_high + 1e-9; i++) {
        double x = pow(chart->tick_ratio, i);
        draw_text(out, x_at(&frame, x), y_at(&frame, 0) + 16, "text-anchor=\"middle\"", TEXT("%g", x), 8);
    }
    draw_text(out, WIDTH / 2, y_at(&frame, 0) + 32, "text-anchor=\"middle\"", chart->x_label, 50);
    return frame;
}

void draw_lines(FILE *out, line_chart *chart) {
    double legend = TITLE_HEIGHT + PLOT_HEIGHT + 56;
    begin_image(out, chart->title, legend + BAR_PITCH * (double)chart->line_count);
    axes frame = draw_axes(out, chart);
    qsort(chart->points, chart->point_count, sizeof *chart->points, compare_points);
    FOR_EACH (point, chart->points, chart->point_count) {
        const char *colour = palette[point->line % COUNT_OF(palette)];
        double x = x_at(&frame, point->x);
        double y = y_at(&frame, point->y);
        if (point > chart->points && point[-1].line == point->line)
            draw_line(out, x_at(&frame, point[-1].x), y_at(&frame, point[-1].y), x, y, colour, 2);
        fprintf(out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3\" fill=\"%s\"/>\n", x, y, colour);
    }
    for (size_t i = 0; i < chart->line_count; i++) {
        double y = legend + BAR_PITCH * (double)i;
        draw_line(out, 44, y, 64, y, palette[i % COUNT_OF(palette)], 3);
        draw_text(out, 70, y + 4, "", chart->lines[i], 48);
    }
    fputs("</svg>\n", out);
    free(chart->lines);
    free(chart->points);
}

static double x_of_run(const history_chart *chart, double run) {
    return 44 + (WIDTH - 64) * run / (double)(chart->count - 1);
}

static void draw_runs(FILE *out, const history_chart *chart, const axes *frame) {
    double width = MAX(MIN(x_of_run(chart, 1) - x_of_run(chart, 0), 5), 2);
    begin_strokes(out, "#9dbfee", width);
    for (size_t i = 0; i < chart->count; i++)
        if (isfinite(chart->speeds[i].high))
            fprintf(out, "M%.1f %.1fV%.1f", x_of_run(chart, (double)i),
                    y_at(frame, chart->speeds[i].low / 1e9),
                    y_at(frame, MIN(chart->speeds[i].high / 1e9, frame->y_high)));
    end_strokes(out);
    begin_strokes(out, palette[COLOUR_BACKEND], width);
    for (size_t i = 0; i < chart->count; i++)
        add_dot(out, x_of_run(chart, (double)i), y_at(frame, chart->speeds[i].estimate / 1e9));
    end_strokes(out);
}

/* The texts of marks that are close together go on different lines. */
static void draw_marks(FILE *out, const history_chart *chart, const axes *frame) {
    double previous = -INFINITY;
    int line = 0;
    FOR_EACH (mark, chart->marks, chart->mark_count) {
        const char *colour = mark->is_bad ? "#c2410c" : "#00795a";
        double x = x_of_run(chart, (double)mark->at - 0.5);
        line = x - previous < MARK_WIDTH + 6 ? (line + 1) % 3 : 0;
        previous = x;
        fputs("<g><title>", out);
        put_xml(out, mark->hint);
        fputs("</title>", out);
        draw_line(out, x, y_at(frame, frame->y_high), x, y_at(frame, 0), colour, 1.5);
        draw_text(
            out, x - 3, y_at(frame, 0) - 4 - 13 * line,
            TEXT("text-anchor=\"end\" fill=\"%s\" stroke=\"#fff\" stroke-width=\"4\" paint-order=\"stroke\"",
                 colour),
            mark->text, 8);
        fputs("</g>\n", out);
    }
}

void draw_history(FILE *out, history_chart *chart) {
    axes frame = {.height = HISTORY_HEIGHT};
    for (size_t i = 0; i < chart->count; i++)
        frame.y_high = MAX(frame.y_high, top_of(chart->speeds[i]) / 1e9);
    begin_image(out, chart->title, TITLE_HEIGHT + HISTORY_HEIGHT + 44);
    draw_y_axis(out, &frame);
    draw_runs(out, chart, &frame);
    draw_marks(out, chart, &frame);
    for (int line = 0; line < 2; line++) {
        double y = y_at(&frame, 0) + 16 + 14 * line;
        draw_text(out, 36, y, "", chart->ends[0][line], 24);
        draw_text(out, WIDTH - 12, y, "text-anchor=\"end\"", chart->ends[1][line], 24);
    }
    fputs("</svg>\n", out);
    free(chart->marks);
}
