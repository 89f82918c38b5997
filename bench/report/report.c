/* Chooses the runs to show in full, and makes titles that tell runs apart. */
#include "report/report.h"

#include "report/figures.h"
#include "report/texts.h"

/* Of one machine. Runs on a log that grows form no history, and there may be hundreds. */
#define MOST_RUNS_IN_FULL 12

/* Sets the flag of each such run, by its place among those given. */
static void choose_runs(const history *past, const run_results *runs, bool *is_shown) {
    for (size_t i = past->run_count; i > 0; i--) {
        const run_results *run = past->runs[i - 1];
        size_t later = 0;
        for (size_t k = i; k < past->run_count; k++)
            later += is_shown[past->runs[k] - runs] && is_same_machine(past->runs[k], run);
        is_shown[run - runs] = later < MOST_RUNS_IN_FULL && !is_superseded(past, run);
    }
}

report report_new(const run_results *runs, size_t count, FILE *out) {
    report content = {history_of(runs, count), checked(calloc(count, sizeof *runs)), .out = out};
    bool *is_shown = checked(calloc(count, sizeof *is_shown));
    choose_runs(&content.past, runs, is_shown);
    for (size_t i = 0; i < count; i++) {
        if (!is_shown[i])
            continue;
        content.runs[content.run_count] = runs[i];
        ranking_add(&content.all, &content.runs[content.run_count++]);
    }
    free(is_shown);
    return content;
}

void report_free(report *content) {
    ranking_free(&content->all);
    history_free(&content->past);
    free(content->runs);
    free_kept_texts();
}

const char *full_title(const report *content, const row_group *group) {
    const char *title = kept(group_title(group));
    return content->run_count > 1 ? TEXT("%s (%s)", title, group->run->label) : title;
}

const char *full_label(const result_row *row) {
    const char *label = kept(row_label(row));
    return row->stands_for ? TEXT("%s (%s)", label, row->stands_for) : label;
}

const char *run_title(const run_results *run) {
    return run->commit ? TEXT("%s, commit %s", run->label, run->commit) : run->label;
}
