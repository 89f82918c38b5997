/* A result file is refused, or can be ranked, judged and turned into every kind of report. */
#include "analysis/verdict.h"
#include "report/sections.h"
#include "report/texts.h"

#include "fuzz.h"

static void write_reports(const run_results *run) {
    static FILE *nowhere;
    nowhere = nowhere ? nowhere : fopen("/dev/null", "we");
    report content = {.runs = run, .run_count = 1, .out = nowhere};
    ranking_add(&content.all, run);
    write_page(&content, &html_format);
    write_page(&content, &markdown_format);
    ranking_free(&content.all);
    free_kept_texts();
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
        write_reports(&run);
        for (size_t i = 0; i < run.row_count; i++)
            judge_against_itself(&run.rows[i]);
    }
    results_free(&run);
    return 0;
}
