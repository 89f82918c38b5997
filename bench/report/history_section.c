/* For each machine: the changes, then each row's history, folded by dataset. */
#include "report/history_section.h"

#include "analysis/verdict.h"
#include "report/charts.h"
#include "report/figures.h"
#include "report/texts.h"
#include "system/for_each.h"

#include <math.h>

#define MOST_CHANGES_OPEN 12
#define MOST_CHARTS_OPEN 6
#define TREND_RUNS 24
/* The lowest bar of a trend is at least this far below the highest, so that noise looks small. */
#define SMALLEST_TREND_RANGE 0.3

typedef struct {
    const report *content;
    const page_format *format;
    const row_history **rows; /* of one machine */
    size_t count;
} machine_history;

static const char *gigabytes(double bytes) {
    return TEXT("%.3g", bytes / 1e9);
}

static const char *day_of(const run_results *run) {
    return run->date ? TEXT("%.10s", run->date) : "no date";
}

static const char *percent(double ratio) {
    return TEXT("%+.0f%%", 100 * (ratio - 1));
}

static const char *dataset_title(const result_row *row) {
    return kept(group_title(
        &(row_group){.dataset = row->dataset, .cold = row->cold, .in_jvm = row->interface == INTERFACE_JVM}));
}

static const char *history_title(const row_history *row) {
    return TEXT("%s: %s", dataset_title(row->latest.row), kept(row_label(row->latest.row)));
}

static void draw_row(FILE *out, const row_history *row) {
    const run_results *first = row->points[0].run;
    const run_results *last = row->points[row->count - 1].run;
    history_chart chart = {history_title(row), row->speeds, row->count,
                           .ends = {{first->label, day_of(first)}, {last->label, day_of(last)}}};
    FOR_EACH (change, row->changes.items, row->changes.count)
        *APPEND(chart.marks, chart.mark_count) =
            (chart_mark){change->at, percent(change->ratio.estimate), run_title(row->points[change->at].run),
                         change->ratio.estimate < 1};
    draw_history(out, &chart);
}

static const char *add_difference(const char *list, const char *what, const char *before, const char *after) {
    if (!before || !after || strcmp(before, after) == 0)
        return list;
    return TEXT("%s%s%s", list, *list ? ", " : "", what);
}

/* What else differs between two runs, which may be the cause. */
static const char *differences(history_point before, history_point after) {
    static const char *const facts[][2] = {{"kernel", "the kernel"},
                                           {"compiler", "the compiler"},
                                           {"build_type", "the build type"},
                                           {"libraries", "the libraries"},
                                           {"splitscan", "Splitscan's version"}};
    const char *list =
        add_difference("", "what auto stood for", before.row->stands_for, after.row->stands_for);
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        list = add_difference(list, facts[i][1], machine_fact(before.run, facts[i][0]),
                              machine_fact(after.run, facts[i][0]));
    return list;
}

typedef struct {
    const row_history *row;
    const speed_change *change;
} row_change;

static row_change *newest_changes_first(const machine_history *machine, size_t *count) {
    const history *past = &machine->content->past;
    row_change *changes = NULL;
    for (size_t run = past->run_count; run > 0; run--)
        for (size_t i = 0; i < machine->count; i++) {
            const row_history *row = machine->rows[i];
            for (size_t k = 0; k < row->changes.count; k++)
                if (row->points[row->changes.items[k].at].run == past->runs[run - 1])
                    *APPEND(changes, *count) = (row_change){row, &row->changes.items[k]};
        }
    return changes;
}

static void write_change_table(const machine_history *machine, const row_change *changes, size_t count) {
    FILE *out = machine->content->out;
    machine->format->table_row(out,
                               (const char *[]){"row", "speed", "on", "first seen in", "interval",
                                                "GB/s before", "GB/s after", "what else changed", NULL},
                               true);
    for (size_t i = 0; i < count; i++) {
        const speed_change *change = changes[i].change;
        const history_point *point = &changes[i].row->points[change->at];
        machine->format->table_row(
            out,
            (const char *[]){history_title(changes[i].row), percent(change->ratio.estimate),
                             day_of(point->run), run_title(point->run),
                             TEXT("%s to %s", percent(change->ratio.low), percent(change->ratio.high)),
                             gigabytes(change->before), gigabytes(change->after),
                             differences(point[-1], *point), NULL},
            false);
    }
    machine->format->table_end(out);
}

static bool is_latest_of_its_row(row_change one) {
    return one.change == &one.row->changes.items[one.row->changes.count - 1];
}

static const char *why_no_change(const machine_history *machine) {
    for (size_t i = 0; i < machine->count; i++)
        if (machine->rows[i]->count >= FEWEST_RUNS_FOR_CHANGE)
            return "No row shows a change.";
    return TEXT("It takes %zu runs of a row to tell a change from noise.", FEWEST_RUNS_FOR_CHANGE);
}

static void write_changes(const machine_history *machine) {
    FILE *out = machine->content->out;
    size_t count = 0;
    row_change *changes = newest_changes_first(machine, &count);
    if (!count) {
        machine->format->paragraph(out, why_no_change(machine));
        return;
    }
    write_change_table(machine, changes, MIN(count, MOST_CHANGES_OPEN));
    if (count > MOST_CHANGES_OPEN) {
        machine->format->fold_begin(out, TEXT("The other changes (%zu)", count - MOST_CHANGES_OPEN));
        write_change_table(machine, changes + MOST_CHANGES_OPEN, count - MOST_CHANGES_OPEN);
        machine->format->fold_end(out);
    }
    for (size_t i = 0, drawn = 0; machine->format->has_charts && i < count && drawn < MOST_CHARTS_OPEN; i++) {
        if (!is_latest_of_its_row(changes[i]))
            continue;
        draw_row(out, changes[i].row);
        drawn++;
    }
    free(changes);
}

/* The latest runs as a bar each, for a format without charts. */
static const char *trend_of(const row_history *row) {
    static const char *const bars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const size_t highest = COUNT_OF(bars) - 1;
    size_t first = row->count - MIN(row->count, TREND_RUNS);
    double low = INFINITY;
    double high = 0;
    for (size_t i = first; i < row->count; i++) {
        low = MIN(low, row->speeds[i].estimate);
        high = MAX(high, row->speeds[i].estimate);
    }
    low = MIN(low, high * (1 - SMALLEST_TREND_RANGE));
    const char *trend = "";
    for (size_t i = first; i < row->count; i++) {
        double height = (row->speeds[i].estimate - low) / (high - low);
        trend = TEXT("%s%s", trend, bars[lround(height * (double)highest)]);
    }
    return trend;
}

static const char *speed_text(interval speed) {
    if (!isfinite(speed.high))
        return gigabytes(speed.estimate);
    return TEXT("%s (%s to %s)", gigabytes(speed.estimate), gigabytes(speed.low), gigabytes(speed.high));
}

static void write_trend(const machine_history *machine, const row_history *row) {
    const result_row *latest = row->latest.row;
    const char *changes = "";
    for (size_t i = 0; i < row->changes.count; i++)
        changes = TEXT("%s%s%s", changes, i ? ", " : "", percent(row->changes.items[i].ratio.estimate));
    machine->format->table_row(
        machine->content->out,
        (const char *[]){full_label(latest), TEXT("%zu", row->count), speed_text(row->speeds[0]),
                         latest->count   ? speed_text(row->speeds[row->count - 1])
                         : latest->wrong ? "FAILED"
                                         : "n/a",
                         changes, machine->format->has_charts ? NULL : trend_of(row), NULL},
        false);
}

static bool share_a_fold(const row_history *a, const row_history *b) {
    const result_row *left = a->latest.row;
    const result_row *right = b->latest.row;
    return is_same_dataset(left->dataset, right->dataset) && left->cold == right->cold &&
           (left->interface == INTERFACE_JVM) == (right->interface == INTERFACE_JVM);
}

static void write_fold(const machine_history *machine, const row_history *first) {
    FILE *out = machine->content->out;
    const result_row *row = first->latest.row;
    machine->format->fold_begin(
        out, TEXT("%s over time (%.5g MiB)", dataset_title(row), (double)row->dataset->bytes / MIB));
    machine->format->table_row(out,
                               (const char *[]){"row", "runs", "first GB/s", "latest GB/s", "changes",
                                                machine->format->has_charts ? NULL : "latest runs", NULL},
                               true);
    for (size_t i = 0; i < machine->count; i++)
        if (share_a_fold(machine->rows[i], first))
            write_trend(machine, machine->rows[i]);
    machine->format->table_end(out);
    for (size_t i = 0; machine->format->has_charts && i < machine->count; i++)
        if (share_a_fold(machine->rows[i], first))
            draw_row(out, machine->rows[i]);
    machine->format->fold_end(out);
}

static bool starts_a_fold(const machine_history *machine, size_t index) {
    for (size_t i = 0; i < index; i++)
        if (share_a_fold(machine->rows[i], machine->rows[index]))
            return false;
    return true;
}

static void write_machine(const machine_history *machine) {
    const run_results *run = machine->rows[0]->latest.run;
    FILE *out = machine->content->out;
    machine->format->heading(out, TEXT("History on %s (%lld CPUs, %s)", machine_fact(run, "cpu"),
                                       json_integer_value(json_object_get(run->machine, "cpus")),
                                       machine_fact(run, "file_system")));
    machine->format->paragraph(
        out,
        TEXT("Each run gives a row's median GB/s, with its 95%% interval. A change is marked where the speed "
             "moved by over %.0f%% and by more than the noise between runs, and stayed there for at least %d "
             "runs.",
             100 * DEFAULT_THRESHOLD, FEWEST_RUNS_BESIDE_CHANGE));
    write_changes(machine);
    for (size_t i = 0; i < machine->count; i++)
        if (starts_a_fold(machine, i))
            write_fold(machine, machine->rows[i]);
}

static bool is_first_of_its_machine(const history *past, size_t index) {
    for (size_t i = 0; i < index; i++)
        if (is_same_machine(past->runs[i], past->runs[index]))
            return false;
    return true;
}

void write_history(const report *content, const page_format *format) {
    const history *past = &content->past;
    machine_history machine = {content, format,
                               .rows = checked(calloc(past->row_count, sizeof(const row_history *)))};
    for (size_t i = 0; i < past->run_count; i++) {
        if (!is_first_of_its_machine(past, i))
            continue;
        machine.count = 0;
        FOR_EACH (row, past->rows, past->row_count)
            if (is_long_enough(row) && is_same_machine(row->latest.run, past->runs[i]))
                machine.rows[machine.count++] = row;
        if (machine.count)
            write_machine(&machine);
    }
    free(machine.rows);
}

static size_t count_failures(const run_results *run) {
    size_t failures = 0;
    for (size_t i = 0; i < run->row_count; i++)
        failures += run->rows[i].wrong;
    return failures;
}

void write_run_list(const report *content, const page_format *format) {
    const history *past = &content->past;
    if (content->run_count == past->run_count)
        return;
    format->fold_begin(content->out, TEXT("All %zu runs, newest first", past->run_count));
    format->table_row(content->out, (const char *[]){"run", "date", "commit", "rows", "failed", NULL}, true);
    for (size_t i = past->run_count; i > 0; i--) {
        const run_results *run = past->runs[i - 1];
        format->table_row(content->out,
                          (const char *[]){run->label, run->date ? run->date : "",
                                           run->commit ? run->commit : "", TEXT("%zu", run->row_count),
                                           TEXT("%zu", count_failures(run)), NULL},
                          false);
    }
    format->table_end(content->out);
    format->fold_end(content->out);
}
