/* The sections of a page, in order. */
#include "report/sections.h"

#include "analysis/advice.h"
#include "common/memory.h"
#include "report/figures.h"
#include "report/history_section.h"
#include "report/plots.h"
#include "report/texts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MOST_SAMPLES_LISTED 30

static bool counts_for_advice(const row_group *group, const run_results *run, bool cold) {
    return group->run == run && group->cold == cold && group->fastest && !group->in_jvm &&
           !group->dataset->hostile && group->fastest->interface != INTERFACE_PROCESS &&
           strncmp(group->fastest->subject, MEMORY_PREFIX, strlen(MEMORY_PREFIX)) != 0;
}

/* The same subject's row in this group, if it has a figure. */
static const result_row *like_row(const row_group *group, const result_row *model) {
    subject_id id = id_of_row(model);
    id.dataset = group->dataset->name;
    const result_row *row = results_row(group->run, id);
    return row && row->count ? row : NULL;
}

/* The geometric mean of its rate over the datasets; 0 if it lacks a figure for one. */
static double mean_rate(const report *content, const run_results *run, const result_row *model) {
    double log_sum = 0;
    double groups = 0;
    FOR_EACH_GROUP (group, content) {
        if (!counts_for_advice(group, run, model->cold))
            continue;
        const result_row *row = like_row(group, model);
        if (!row)
            return 0;
        log_sum += log(row->median);
        groups++;
    }
    return exp(log_sum / groups);
}

/* Of one subject over another, from the geometric mean over the datasets of each repetition's ratio. */
static interval lead_over(const report *content, const run_results *run, const result_row *faster,
                          const result_row *slower) {
    size_t count = faster->count;
    double *logs = checked(calloc(count, sizeof *logs));
    double groups = 0;
    FOR_EACH_GROUP (group, content) {
        if (!counts_for_advice(group, run, faster->cold))
            continue;
        const result_row *a = like_row(group, faster);
        const result_row *b = like_row(group, slower);
        count = MIN(count, MIN(a->count, b->count));
        for (size_t i = 0; i < count; i++)
            logs[i] += log(a->rates[i] / b->rates[i]);
        groups++;
    }
    interval sum = trimmed_mean(logs, count, LEAD_CONFIDENCE);
    free(logs);
    return (interval){exp(sum.estimate / groups), exp(sum.low / groups), exp(sum.high / groups)};
}

static const char *advice(const report *content, const row_group *first) {
    const result_row *best[2] = {0}; /* among all backends, and among the default's rows */
    double rate[2] = {0};
    for (size_t i = 0; i < first->count; i++) {
        const result_row *row = first->rows[i];
        double mean = row->role == ROLE_BACKEND ? mean_rate(content, first->run, row) : 0;
        for (int k = 0; k <= (strcmp(row->subject, "auto") == 0); k++) {
            best[k] = mean > rate[k] ? row : best[k];
            rate[k] = MAX(rate[k], mean);
        }
    }
    const char *state = first->cold ? "cold" : "warm";
    if (!best[0])
        return TEXT("With a %s cache, no backend read every dataset rightly.", state);
    int choice = best[1] && !is_worth_switching(lead_over(content, first->run, best[0], best[1]));
    const result_row *row = best[choice];
    const char *threads =
        row->threads > 1 && !strstr(row->subject, "threads=") ? TEXT(",threads=%u", row->threads) : "";
    const char *reason = choice    ? "No other backend was shown to be faster."
                         : best[1] ? TEXT("That is %.2f times as fast as the default.", rate[0] / rate[1])
                                   : "It is the fastest that was timed.";
    return TEXT(
        "With a %s cache, deploy %s%s. The geometric mean of its speeds on the datasets is %.2f GB/s. %s",
        state, row->subject, threads, rate[choice] / 1e9, reason);
}

static void write_advice(const report *content, const page_format *format, const run_results *run,
                         bool cold) {
    FOR_EACH_GROUP (group, content) {
        if (!counts_for_advice(group, run, cold))
            continue;
        const char *text = advice(content, group);
        format->paragraph(content->out, content->run_count > 1 ? TEXT("%s: %s", run->label, text) : text);
        return;
    }
}

static void write_recommendation(const report *content, const page_format *format) {
    format->heading(content->out, "Recommendation");
    for (const run_results *run = content->runs; run < content->runs + content->run_count; run++) {
        write_advice(content, format, run, false);
        write_advice(content, format, run, true);
        for (const result_row *row = run->rows; row < run->rows + run->row_count; row++)
            if (row->wrong)
                format->paragraph(content->out, TEXT("Do not deploy %s. On %s: %s", row->subject,
                                                     row->dataset->name, row->problem));
    }
    format->paragraph(content->out,
                      "To tune buffers and threads for your own files, run splitscan-bench pick on them.");
}

static bool has_backends(const report *content) {
    FOR_EACH_GROUP (group, content)
        if (group->fastest)
            return true;
    return false;
}

static const char *peer_name(const row_group *group, const result_row *row) {
    const result_row *peer = peer_of(group, row);
    if (!peer)
        return "";
    return peer->stands_for ? peer->stands_for : peer->subject + strlen(PEER_PREFIX);
}

static bool knows_pages(const report *content) {
    FOR_EACH_GROUP (group, content)
        if (pages_of(group))
            return true;
    return false;
}

static void write_summary(const report *content, const page_format *format) {
    if (!has_backends(content))
        return;
    bool has_pages = knows_pages(content);
    format->heading(content->out, "Summary");
    format->table_row(content->out,
                      (const char *[]){"dataset", "B a record", "backend", "GB/s", "M rec/s", "best peer",
                                       "x peer", "of ceiling", has_pages ? "pages" : NULL, NULL},
                      true);
    FOR_EACH_GROUP (group, content) {
        const result_row *row = group->default_row && !group->cold ? group->default_row : group->fastest;
        if (!row)
            continue;
        row_figures figures = figures_of(group, row);
        const char *pages = pages_of(group) ? pages_of(group) : "";
        format->table_row(content->out,
                          (const char *[]){full_title(content, group),
                                           TEXT("%.0f", mean_record_size(group->dataset)), full_label(row),
                                           figures.text[FIGURE_RATE], figures.text[FIGURE_RECORDS],
                                           peer_name(group, row), figures.text[FIGURE_PEER],
                                           figures.text[FIGURE_CEILING], has_pages ? pages : NULL, NULL},
                          false);
    }
    format->table_end(content->out);
}

/* The row of `auto` on one thread that this one on several is compared with, or NULL. */
static const result_row *one_thread_row(const row_group *group, const result_row *row) {
    if (!row->count || row->threads == 1 || strcmp(row->subject, "auto") != 0)
        return NULL;
    result_row model = *row;
    model.threads = 1;
    return like_row(group, &model);
}

static void write_threads_row(const report *content, const page_format *format, const row_group *group,
                              const result_row *row, const result_row *one) {
    row_figures alone = figures_of(group, one);
    row_figures figures = figures_of(group, row);
    format->table_row(content->out,
                      (const char *[]){full_title(content, group), alone.text[FIGURE_RATE],
                                       TEXT("%u", row->threads), figures.text[FIGURE_RATE],
                                       TEXT("%.2f", row->median / one->median), peer_name(group, row),
                                       figures.text[FIGURE_PEER], NULL},
                      false);
}

static void write_threads(const report *content, const page_format *format) {
    size_t written = 0;
    FOR_EACH_GROUP (group, content) {
        for (size_t i = 0; i < group->count; i++) {
            const result_row *one = one_thread_row(group, group->rows[i]);
            if (!one)
                continue;
            if (!written) {
                format->heading(content->out, "Gain from threads");
                format->table_row(content->out,
                                  (const char *[]){"dataset", "GB/s on one", "threads", "GB/s", "x one",
                                                   "best peer", "x peer", NULL},
                                  true);
            }
            write_threads_row(content, format, group, group->rows[i], one);
            written++;
        }
    }
    if (written)
        format->table_end(content->out);
}

static void write_user_row(const report *content, const page_format *format, const row_group *group,
                           const result_row *row) {
    row_figures figures = figures_of(group, row);
    bool compares = row->count && group->default_row;
    format->table_row(content->out,
                      (const char *[]){TEXT("%s: %s", full_title(content, group), row->subject),
                                       figures.text[row->count ? FIGURE_RATE : FIGURE_TIME],
                                       figures.text[FIGURE_CPU], figures.text[FIGURE_MEMORY],
                                       compares ? TEXT("%.2f", row->median / group->default_row->median) : "",
                                       row->interface == INTERFACE_READER ? "reader" : "command", NULL},
                      false);
}

static void write_user_programs(const report *content, const page_format *format) {
    size_t written = 0;
    FOR_EACH_GROUP (group, content) {
        for (size_t i = 0; i < group->count; i++) {
            if (group->rows[i]->role != ROLE_USER)
                continue;
            if (!written) {
                format->heading(content->out, "Your readers and commands");
                format->table_row(
                    content->out,
                    (const char *[]){"row", "GB/s", "CPU s/GB", "peak MiB", "x auto", "kind", NULL}, true);
            }
            write_user_row(content, format, group, group->rows[i]);
            written++;
        }
    }
    if (written)
        format->table_end(content->out);
}

/* Rows that at least two runs have, with a column for each run. */
static void write_side_by_side(const report *content, const page_format *format) {
    const char **cells = checked(calloc(content->run_count + 2, sizeof *cells));
    bool started = false;
    for (size_t first = 0; first < content->run_count; first++) {
        for (size_t i = 0; i < content->runs[first].row_count; i++) {
            subject_id id = id_of_row(&content->runs[first].rows[i]);
            size_t earlier = 0;
            size_t later = 0;
            for (size_t run = 0; run < content->run_count; run++)
                *(run < first ? &earlier : &later) += results_row(&content->runs[run], id) != NULL;
            if (earlier || later < 2)
                continue;
            for (size_t run = 0; !started && run < content->run_count; run++)
                cells[run + 1] = content->runs[run].label;
            if (!started) {
                cells[0] = "GB/s";
                format->heading(content->out, "Runs side by side");
                format->table_row(content->out, cells, true);
                started = true;
            }
            cells[0] = content->runs[first].rows[i].name;
            for (size_t run = 0; run < content->run_count; run++) {
                const result_row *row = results_row(&content->runs[run], id);
                cells[run + 1] = row && row->count ? TEXT("%.2f", row->median / 1e9) : "";
            }
            format->table_row(content->out, cells, false);
        }
    }
    if (started)
        format->table_end(content->out);
    free(cells);
}

static const char *samples_text(const result_row *row) {
    const char *text = "";
    for (size_t i = 0; i < MIN(row->count, MOST_SAMPLES_LISTED); i++)
        text = TEXT("%s%s%.3g", text, i ? " " : "", row->rates[i] / 1e9);
    return row->count > MOST_SAMPLES_LISTED ? TEXT("%s and %zu more", text, row->count - MOST_SAMPLES_LISTED)
                                            : text;
}

static void write_group(const report *content, const page_format *format, const row_group *group) {
    const char *cells[FIGURE_COLUMNS + 3] = {"row", [FIGURE_COLUMNS + 1] = "samples, GB/s"};
    memcpy(cells + 1, figure_headings, sizeof figure_headings);
    format->fold_begin(content->out,
                       TEXT("%s%s", full_title(content, group), kept(options_note(group->dataset))));
    format->table_row(content->out, cells, true);
    for (size_t i = 0; i < group->count; i++) {
        row_figures figures = figures_of(group, group->rows[i]);
        cells[0] = full_label(group->rows[i]);
        cells[FIGURE_COLUMNS + 1] = samples_text(group->rows[i]);
        for (size_t column = 0; column < FIGURE_COLUMNS; column++)
            cells[column + 1] = figures.text[column];
        if (group->rows[i]->count)
            format->table_row(content->out, cells, false);
    }
    format->table_end(content->out);
    for (size_t i = 0; i < group->count; i++)
        if (!group->rows[i]->count)
            format->paragraph(content->out, TEXT("No figure for %s: %s", kept(row_label(group->rows[i])),
                                                 group->rows[i]->problem));
    format->fold_end(content->out);
}

static const char *run_titles(const run_results *runs, size_t count) {
    const char *titles = run_title(runs);
    for (size_t i = 1; i < count; i++)
        titles = TEXT("%s; %s", titles, run_title(&runs[i]));
    return titles;
}

static void write_machines(const report *content, const page_format *format) {
    format->heading(content->out, "Machine");
    for (const run_results *run = content->runs; run < content->runs + content->run_count; run++) {
        if (run > content->runs && json_equal(run->machine, run[-1].machine))
            continue;
        size_t alike = 1;
        while (run + alike < content->runs + content->run_count &&
               json_equal(run[alike].machine, run->machine))
            alike++;
        const char *labels = run_titles(run, alike);
        format->paragraph(content->out,
                          TEXT("%s: %s; %lld CPUs; %s; %s. Splitscan %s, built by %s (%s) with %s.", labels,
                               machine_fact(run, "cpu"),
                               json_integer_value(json_object_get(run->machine, "cpus")),
                               machine_fact(run, "kernel"), machine_fact(run, "file_system"),
                               machine_fact(run, "splitscan"), machine_fact(run, "compiler"),
                               machine_fact(run, "build_type"), machine_fact(run, "libraries")));
    }
}

void write_page(const report *content, const page_format *format) {
    format->begin(content->out, "Splitscan benchmark");
    if (content->run_count < content->past.run_count)
        format->paragraph(
            content->out,
            TEXT("This report is made of %zu runs. Apart from the history, it shows only the latest: %s.",
                 content->past.run_count, run_titles(content->runs, content->run_count)));
    write_recommendation(content, format);
    write_history(content, format);
    write_summary(content, format);
    write_threads(content, format);
    write_user_programs(content, format);
    if (format->has_charts)
        plot_sections(content, format);
    write_side_by_side(content, format);
    format->heading(content->out, "Every row");
    for (size_t i = 0; i < content->all.count; i++)
        write_group(content, format, &content->all.groups[i]);
    write_machines(content, format);
    write_run_list(content, format);
    format->end(content->out);
}
