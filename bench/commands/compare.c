/* The compare command: judges two stored runs. */
#include "commands/commands.h"
#include "commands/threshold.h"
#include "common/messages.h"
#include "report/verdict_table.h"
#include "system/for_each.h"

#include <argp.h>
#include <math.h>
#include <string.h>

typedef struct {
    const char *paths[2];
    double threshold;
} compare_request;

#define OPTION_THRESHOLD 0x100

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    compare_request *request = state->input;
    if (key == ARGP_KEY_ARG && state->arg_num < 2)
        request->paths[state->arg_num] = argument;
    else if (key == OPTION_THRESHOLD)
        request->threshold = parse_threshold(argument);
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {
    (const struct argp_option[]){
        {"threshold", OPTION_THRESHOLD, "PERCENT", .doc = "The slowdown that matters (default: 5)"},
        {0},
    },
    parse_option, "OLD.json NEW.json",
    .doc =
        "Judge two stored runs, using their ceilings to allow for drift of the machine.\v"
        "Exit status: 1 for a regression, a wrong answer or a row that vanished; 3 where the CPUs or the datasets "
        "differ, or a row is too noisy to tell.\n\n"
        "Examples:\n"
        "  splitscan-bench compare baseline.json run.json"};

static const char *dataset_difference(const result_dataset *was, const result_dataset *is) {
    if (!is)
        return "is missing";
    if (is->options && was->options && strcmp(is->options, was->options) != 0)
        return "was read with other options";
    if (is->bytes != was->bytes)
        return "has another size";
    if (!answer_matches(&is->expected, &was->expected, true))
        return "has other records";
    return is->hashes_values != was->hashes_values ? "was timed with another --work" : NULL;
}

/* Prints each difference that makes the runs incomparable. */
static bool are_comparable(const run_results *old_run, const run_results *new_run) {
    bool comparable = strcmp(machine_fact(old_run, "cpu"), machine_fact(new_run, "cpu")) == 0;
    if (!comparable)
        complain("the CPUs differ: %s has %s, and %s has %s", old_run->label, machine_fact(old_run, "cpu"),
                 new_run->label, machine_fact(new_run, "cpu"));
    for (size_t i = 0; i < old_run->dataset_count; i++) {
        const result_dataset *was = &old_run->datasets[i];
        const result_dataset *is = results_dataset(new_run, was->name);
        const char *difference = dataset_difference(was, is);
        if (difference)
            complain("the datasets differ: %s %s in %s", was->name, difference, new_run->label);
        comparable &= !difference;
    }
    return comparable;
}

/* The ceilings do not make up for this, since it affects read() and mappings differently. */
static void warn_of_pages(const run_results *old_run, const run_results *new_run) {
    FOR_EACH (was, old_run->datasets, old_run->dataset_count) {
        const result_dataset *is = results_dataset(new_run, was->name);
        if (was->pages && is->pages && strcmp(was->pages, is->pages) != 0)
            complain(
                "the pages differ: %s was cached in %s pages for %s, and in %s ones for %s. That alone can "
                "change its verdicts: run again, or keep the data on tmpfs",
                was->name, was->pages, old_run->label, is->pages, new_run->label);
    }
}

/* How much faster the machine itself was in the new run, by the ceilings beside this row. */
static double drift(const run_results *old_run, const run_results *new_run, const result_row *row) {
    double log_sum = 0;
    double ceilings = 0;
    for (const result_row *was = old_run->rows; was < old_run->rows + old_run->row_count; was++) {
        if (was->role != ROLE_CEILING || was->dataset != row->dataset || was->cold != row->cold ||
            !was->count)
            continue;
        const result_row *is = results_row(new_run, id_of_row(was));
        if (is && is->count) {
            log_sum += log(is->median / was->median);
            ceilings++;
        }
    }
    return ceilings > 0 ? exp(log_sum / ceilings) : 1;
}

static comparison compare_rows(const run_results *old_run, const run_results *new_run, double threshold,
                               bool adjusts) {
    comparison all = {.threshold = threshold};
    for (const result_row *was = old_run->rows; was < old_run->rows + old_run->row_count; was++) {
        const result_row *is = results_row(new_run, id_of_row(was));
        bool has_pairs = is_under_test(was->role) && !judge_absence(&all, was->name, was, is);
        if (!has_pairs)
            continue;
        judged_row *row = comparison_row(&all, was->name);
        double machine_speed = adjusts ? drift(old_run, new_run, was) : 1;
        for (size_t i = 0; i < MIN(was->count, is->count); i++)
            add_pair(row, was->rates[i], is->rates[i] / machine_speed);
    }
    for (const result_row *is = new_run->rows; is < new_run->rows + new_run->row_count; is++)
        if (is_under_test(is->role) && !results_row(old_run, id_of_row(is)))
            judge_absence(&all, is->name, NULL, is);
    for (size_t i = 0; i < all.count; i++)
        judge_pairs(&all, &all.rows[i], 1);
    return all;
}

/* The ceilings vary by themselves, so a regression must show both with and without them. */
static comparison compare_runs(const run_results *old_run, const run_results *new_run, double threshold) {
    comparison adjusted = compare_rows(old_run, new_run, threshold, true);
    comparison raw = compare_rows(old_run, new_run, threshold, false);
    for (size_t i = 0; i < adjusted.count; i++) {
        judged_row *row = &adjusted.rows[i];
        verdict_kind raw_verdict = comparison_row(&raw, row->name)->verdict;
        if (row->verdict == VERDICT_REGRESSION && raw_verdict != VERDICT_REGRESSION)
            set_verdict(row, VERDICT_UNDECIDED, "a regression only after the adjustment");
    }
    comparison_free(&raw);
    return adjusted;
}

int compare_command(int argc, char **argv) {
    compare_request request = {.threshold = DEFAULT_THRESHOLD};
    argp_parse(&parser, argc, argv, 0, NULL, &request);
    if (!request.paths[1])
        die(STATUS_USAGE, "compare needs two result files, the old and the new");
    run_results old_run = results_load(request.paths[0]);
    run_results new_run = results_load(request.paths[1]);
    int status = STATUS_NO_VERDICT;
    if (are_comparable(&old_run, &new_run)) {
        warn_of_pages(&old_run, &new_run);
        comparison all = compare_runs(&old_run, &new_run, request.threshold);
        printf("The new rates are adjusted for the drift of the ceilings beside them.\n\n");
        print_verdicts(&all);
        status = summarise_comparison(&all).status;
        comparison_free(&all);
    } else {
        printf("NO VERDICT: the runs cannot be compared.\n");
    }
    results_free(&old_run);
    results_free(&new_run);
    return status;
}
