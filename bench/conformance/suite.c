/* Running a rule's cases up to the first that fails, and shrinking that one. */
#include "conformance/suite.h"

#include "common/memory.h"
#include "conformance/shrink.h"
#include "system/clock.h"

#define MOST_SECONDS_TO_SHRINK 15

typedef struct {
    case_taker taker; /* first, so that its callback can find the rest */
    conformance_suite *suite;
    const rule *rule;
    rule_result result;
    double shrink_deadline;
} rule_run;

static bool is_of_rule(const rule_run *run, const test_case *input) {
    unsigned own = run->rule->feature;
    return (case_features(input) & ~run->suite->passed_features) == own;
}

static void judge(rule_run *run, const test_case *input) {
    if (run->taker.done)
        return;
    case_result result = judge_case(&run->suite->reader, run->rule->check, input);
    run->result.right += result.outcome == CASE_RIGHT;
    run->result.unsupported += result.outcome == CASE_UNSUPPORTED;
    run->result.other_ownership |= result.outcome == CASE_RIGHT && result.other_ownership;
    if (result.outcome < CASE_WRONG) {
        case_result_free(&result);
        return;
    }
    run->result.input = case_copy(input);
    run->result.result = result;
    run->taker.done = true;
}

/* Cuts the text in two at each byte, then into splits of each size. */
static void judge_at_every_cut(rule_run *run, const test_case *whole) {
    test_case input = *whole;
    input.cuts = checked(calloc(whole->size + 1, sizeof *input.cuts));
    input.cut_count = 1;
    for (size_t cut = 1; cut < whole->size; cut++) {
        input.cuts[0] = cut;
        judge(run, &input);
    }
    for (size_t size = 1; 2 * size < whole->size; size++) {
        input.cut_count = 0;
        for (size_t cut = size; cut < whole->size; cut += size)
            input.cuts[input.cut_count++] = cut;
        judge(run, &input);
    }
    free(input.cuts);
}

static bool take_case(case_taker *taker, const test_case *input) {
    rule_run *run = (rule_run *)taker;
    if (!is_of_rule(run, input))
        return false;
    if (run->rule->check == CHECK_SPLITS && !input->cut_count)
        judge_at_every_cut(run, input);
    else
        judge(run, input);
    return true;
}

static bool fails_alike(void *context, const test_case *candidate) {
    rule_run *run = context;
    bool lost_its_cuts = run->rule->check == CHECK_SPLITS && !candidate->cut_count;
    if (wall_clock() > run->shrink_deadline || lost_its_cuts || !is_of_rule(run, candidate))
        return false;
    case_result result = judge_case(&run->suite->reader, run->rule->check, candidate);
    bool alike = result.outcome == run->result.result.outcome;
    case_result_free(alike ? &run->result.result : &result);
    if (alike)
        run->result.result = result;
    return alike;
}

/* A reader that crashes is started anew for each try, and has shown its messages once already. */
static void shrink_failure(rule_run *run) {
    reader_client *client = &run->suite->reader.client;
    const char *command = client->command;
    char *quiet = format_text("exec 2>/dev/null\n%s", command);
    client->command = quiet;
    bool was_running = client->shell.supervisor;
    run->shrink_deadline = wall_clock() + MOST_SECONDS_TO_SHRINK;
    shrink(&run->result.input, fails_alike, run);
    if (!was_running)
        reader_stop(client);
    client->command = command;
    free(quiet);
}

rule_result check_rule(conformance_suite *suite, const rule *checked_rule, bool waived) {
    rule_run run = {
        .taker = {.random = {suite->seed}, .take = take_case}, .suite = suite, .rule = checked_rule};
    if (waived) {
        run.result.outcome = RULE_WAIVED;
    } else {
        checked_rule->make_cases(&run.taker);
        run.result.outcome = run.taker.done     ? RULE_FAILED
                             : run.result.right ? RULE_PASSED
                                                : RULE_NOT_APPLICABLE;
    }
    if (run.result.outcome == RULE_FAILED && suite->reader.client.has_replied)
        shrink_failure(&run);
    if (run.result.outcome == RULE_PASSED)
        suite->passed_features |= checked_rule->feature;
    suite->reader.has_known_fault |= run.result.outcome == RULE_FAILED || waived;
    return run.result;
}

void rule_result_free(rule_result *result) {
    case_free(&result->input);
    case_result_free(&result->result);
}
