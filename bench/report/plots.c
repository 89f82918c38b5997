/* Which figures go into which chart. */
#include "report/plots.h"

#include "common/memory.h"
#include "common/messages.h"
#include "report/charts.h"
#include "report/figures.h"
#include "report/texts.h"

#include <stdlib.h>
#include <string.h>

/* A heading that is written only if something comes under it. */
typedef struct {
    const report *content;
    const page_format *format;
    const char *heading;
    const char *explanation;
} section;

static FILE *enter(section *place) {
    if (place->heading) {
        place->format->heading(place->content->out, place->heading);
        place->format->paragraph(place->content->out, place->explanation);
    }
    place->heading = NULL;
    return place->content->out;
}

static chart_bar *add_bar(bar_chart *chart, const char *label, const result_row *row) {
    static const chart_colour colours[] = {[ROLE_BACKEND] = COLOUR_BACKEND,
                                           [ROLE_PEER] = COLOUR_PEER,
                                           [ROLE_CEILING] = COLOUR_CEILING,
                                           [ROLE_USER] = COLOUR_USER};
    chart_bar *bar = APPEND(chart->bars, chart->count);
    *bar = (chart_bar){label, speed_of_row(row), row->rates, row->count, colours[row->role], false};
    return bar;
}

static void plot_bars(section place) {
    FOR_EACH_GROUP (group, place.content) {
        bar_chart chart = {.title = full_title(place.content, group)};
        for (size_t i = 0; i < group->count; i++)
            if (group->rows[i]->count)
                add_bar(&chart, full_label(group->rows[i]), group->rows[i]);
        if (chart.count)
            draw_bars(enter(&place), &chart);
    }
}

static bool is_ordinary(const row_group *group) {
    return !group->cold && !group->in_jvm && !group->dataset->hostile && group->fastest &&
           group->fastest->interface != INTERFACE_PROCESS;
}

static void finish_lines(section *place, line_chart *chart, bool has_slope) {
    if (has_slope) {
        draw_lines(enter(place), chart);
        return;
    }
    free(chart->lines);
    free(chart->points);
}

static void plot_record_lengths(section *place, const run_results *run) {
    line_chart chart = {place->content->run_count > 1 ? run->label : "GB/s", "bytes a record",
                        .tick_ratio = 10};
    bool has_slope = false;
    FOR_EACH_GROUP (group, place->content) {
        if (group->run != run || !is_ordinary(group))
            continue;
        double size = mean_record_size(group->dataset);
        has_slope |= chart.point_count && (size > 1.5 * chart.points[0].x || chart.points[0].x > 1.5 * size);
        chart_add_point(&chart, group->default_row ? "auto" : "best backend", size,
                        (group->default_row ? group->default_row : group->fastest)->median);
        if (group->best_peer)
            chart_add_point(&chart, "best peer", size, group->best_peer->median);
        if (group->ceiling)
            chart_add_point(&chart, "ceiling", size, group->ceiling->median);
    }
    finish_lines(place, &chart, has_slope);
}

static void plot_threads(section place) {
    FOR_EACH_GROUP (group, place.content) {
        line_chart chart = {full_title(place.content, group), "threads", .tick_ratio = 2};
        bool has_slope = false;
        for (size_t i = 0; i < group->count; i++) {
            const result_row *row = group->rows[i];
            if (!row->count || row->interface != INTERFACE_JOB)
                continue;
            has_slope |= chart.point_count && row->threads != chart.points[0].x;
            chart_add_point(&chart, row->subject, row->threads, row->median);
        }
        finish_lines(&place, &chart, has_slope);
    }
}

/* From the same run if it has one, else from another on the same machine. */
static const result_row *warm_twin(const report *content, const run_results *run, const result_row *cold) {
    subject_id id = id_of_row(cold);
    id.cold = false;
    const result_row *warm = results_row(run, id);
    for (size_t i = 0; !warm && i < content->run_count; i++)
        if (json_equal(content->runs[i].machine, run->machine))
            warm = results_row(&content->runs[i], id);
    return warm && warm->count ? warm : NULL;
}

static void plot_warm_and_cold(section place) {
    FOR_EACH_GROUP (group, place.content) {
        bar_chart chart = {.title = full_title(place.content, group)};
        for (size_t i = 0; group->cold && i < group->count; i++) {
            const result_row *cold = group->rows[i];
            const result_row *warm =
                cold->role == ROLE_BACKEND && cold->count ? warm_twin(place.content, group->run, cold) : NULL;
            if (!warm)
                continue;
            add_bar(&chart, TEXT("%s, warm", kept(row_label(warm))), warm)->starts_cluster = true;
            add_bar(&chart, "cold", cold)->colour = COLOUR_COLD;
        }
        if (chart.count)
            draw_bars(enter(&place), &chart);
    }
}

void plot_sections(const report *content, const page_format *format) {
    plot_bars((section){
        content, format, "Backends, peers and ceilings",
        "Each bar is a median in GB/s. Backends are blue, your own programs green, peers orange and ceilings grey. "
        "The black line is the 95% interval, and the dots under a bar are its samples."});
    section lengths = {content, format, "Throughput against record length",
                       "GB/s with a warm cache; each point is a dataset."};
    for (size_t i = 0; i < content->run_count; i++)
        plot_record_lengths(&lengths, &content->runs[i]);
    plot_threads((section){content, format, "Thread scaling", "GB/s of a parallel job."});
    plot_warm_and_cold((section){content, format, "Warm against cold",
                                 "Median GB/s from the page cache, and from the device."});
}

void plot_overview(const report *content) {
    bar_chart chart = {.title = "GB/s with a warm cache"};
    FOR_EACH_GROUP (group, content) {
        if (!is_ordinary(group))
            continue;
        const result_row *ours = group->default_row ? group->default_row : group->fastest;
        add_bar(&chart, TEXT("%s: %s", group->dataset->name, kept(row_label(ours))), ours)->starts_cluster =
            true;
        if (group->best_peer)
            add_bar(&chart, group->best_peer->subject + strlen(PEER_PREFIX), group->best_peer);
        if (group->ceiling)
            add_bar(&chart, "ceiling", group->ceiling);
    }
    if (!chart.count)
        die(STATUS_FAILURE, "the runs have no warm figures of the library to draw");
    draw_bars(content->out, &chart);
}
