/* A result file is refused, or can be ranked, judged and turned into every kind of report. */
#include "analysis/verdict.h"
#include "report/sections.h"
#include "system/for_each.h"

#include "fuzz.h"

static void write_reports(const run_results *runs, size_t count) {
    static FILE *nowhere;
    nowhere = nowhere ? nowhere : fopen("/dev/null", "we");
    report content = report_new(runs, count, nowhere);
    assert_in_range(content.run_count, 1, count);
    write_page(&content, &html_format);
    write_page(&content, &markdown_format);
    report_free(&content);
}

/* The run several times and then at twice its speed, which cannot have become slower. */
static void write_history_of(const run_results *run) {
    run_results faster;
    assert_null(results_read(json_incref(run->document), &faster));
    faster.label = checked(strdup("faster"));
    FOR_EACH (row, faster.rows, faster.row_count) {
        row->median *= 2;
        for (size_t i = 0; i < row->count; i++)
            row->rates[i] *= 2;
    }
    run_results runs[FEWEST_RUNS_FOR_CHANGE];
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        runs[i] = i < FEWEST_RUNS_BESIDE_CHANGE ? *run : faster;
        runs[i].document = NULL; /* or they would count as one run */
    }
    history past = history_of(runs, COUNT_OF(runs));
    FOR_EACH (row, past.rows, past.row_count)
        for (size_t i = 0; i < row->changes.count; i++)
            assert_true(row->changes.items[i].ratio.low > 1);
    history_free(&past);
    write_reports(runs, COUNT_OF(runs));
    results_free(&faster);
}

static void judge_against_itself(const result_row *row) {
    judged_row same = {.old_rates = row->rates, .new_rates = row->rates, .count = row->count};
    judge_pairs(&(comparison){&same, 1, DEFAULT_THRESHOLD}, &same, 1);
    assert_int_equal(same.verdict, VERDICT_SAME);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    run_results run;
    if (!results_read(json_loadb((const char *)data, size, 0, NULL), &run)) {
        run.label = checked(strdup("run"));
        write_reports(&run, 1);
        write_history_of(&run);
        for (size_t i = 0; i < run.row_count; i++)
            judge_against_itself(&run.rows[i]);
    }
    results_free(&run);
    return 0;
}
