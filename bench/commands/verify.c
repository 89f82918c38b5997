/* The verify command: checks the backends against the reference reader, or a user's reader against the rules.
 */
#include "commands/commands.h"
#include "commands/selection.h"
#include "common/arguments.h"
#include "common/memory.h"
#include "common/messages.h"
#include "common/progress.h"
#include "conformance/print.h"
#include "subjects/backends.h"
#include "subjects/library.h"
#include "subjects/user_programs.h"
#include "workload/solve.h"

#include <inttypes.h>

#define DEFAULT_SIZE (48 * MIB) /* two splits */

typedef struct {
    selection chosen;
    user_programs users;
    bool waived[RULE_COUNT];
    uint64_t seed;
    bool has_reader_options;
} verify_request;

enum {
    OPTION_WAIVE = 0x100,
    OPTION_SEED
};

static pass_outcome verify_backend(const workload *work, const char *backend, splitscan_error *error) {
    static const subject_interface interfaces[] = {INTERFACE_BATCH, INTERFACE_JOB};
    pass_outcome outcome = PASS_RIGHT;
    show_progress("verifying %s on %s", backend, work->name);
    for (size_t i = 0; outcome == PASS_RIGHT && i < COUNT_OF(interfaces); i++)
        outcome = library_pass(&(subject){.name = (char *)backend, .interface = interfaces[i], .work = work},
                               true, error);
    clear_progress();
    return outcome;
}

static bool verify_workload(workload *work, const text_list *backends, bool named) {
    workload_solve(work);
    size_t right = 0;
    size_t unavailable = 0;
    for (size_t i = 0; i < backends->count; i++) {
        splitscan_error error;
        pass_outcome outcome = verify_backend(work, backends->items[i], &error);
        right += outcome == PASS_RIGHT;
        unavailable += outcome == PASS_UNAVAILABLE;
        if (outcome != PASS_RIGHT && (named || outcome != PASS_UNAVAILABLE))
            complain("%s on %s: %s", backends->items[i], work->name, error.message);
    }
    size_t wrong = backends->count - right - unavailable;
    printf("%s: %" PRIu64 " records in %zu splits; %zu backends right, %zu wrong, %zu unavailable%s\n",
           work->name, work->expected.records, splitscan_plan_split_count(work->plan), right, wrong,
           unavailable, unavailable ? " (see `splitscan backends`)" : "");
    return wrong == 0 && right > 0;
}

static bool verify_backends(const selection *chosen) {
    text_list every = {0};
    list_named_backends(&every);
    list_backend_pairs(&every);
    workload_list list = select_workloads(chosen, DEFAULT_SIZE, false);
    bool named = chosen->backends.count;
    bool right = true;
    for (size_t i = 0; i < list.count; i++)
        right &= verify_workload(list.items[i].work, named ? &chosen->backends : &every, named);
    workloads_free(&list);
    free_texts(&every);
    return right;
}

static bool verify_reader(const verify_request *request, const user_program *program) {
    conformance_suite suite = {.seed = request->seed};
    tested_reader_open(&suite.reader, program->command, request->users.timeout);
    size_t counts[RULE_WAIVED + 1] = {0};
    bool is_silent = false;
    for (size_t i = 0; i < RULE_COUNT && !is_silent; i++) {
        show_progress("checking %s against %s", program->name, rules[i].name);
        rule_result result = check_rule(&suite, &rules[i], request->waived[i]);
        clear_progress();
        counts[result.outcome]++;
        is_silent = result.outcome == RULE_FAILED && !suite.reader.client.has_replied;
        if (is_silent)
            complain("%s did not answer its first request: %s", program->name, result.result.problem);
        else
            print_rule_result(&rules[i], &result);
        rule_result_free(&result);
    }
    tested_reader_close(&suite.reader);
    if (is_silent)
        return false;
    printf("%s: %zu rules passed, %zu failed, %zu n/a, %zu waived (seed %" PRIu64 ")\n", program->name,
           counts[RULE_PASSED], counts[RULE_FAILED], counts[RULE_NOT_APPLICABLE], counts[RULE_WAIVED],
           request->seed);
    if (!counts[RULE_PASSED] && !counts[RULE_FAILED])
        complain("%s passes no rule: it must support some of those that are not waived", program->name);
    return counts[RULE_PASSED] && !counts[RULE_FAILED];
}

static size_t rule_named(const char *name) {
    char *names = checked(strdup(""));
    for (size_t i = 0; i < RULE_COUNT; i++) {
        if (strcmp(rules[i].name, name) == 0) {
            free(names);
            return i;
        }
        char *more = format_text("%s%s%s", names, i ? ", " : "", rules[i].name);
        free(names);
        names = more;
    }
    die(STATUS_USAGE, "--waive: there is no rule '%s'; the rules are %s", name, names);
}

static void check_request(const verify_request *request) {
    const selection *chosen = &request->chosen;
    bool chooses_data = has_inputs(&chosen->inputs) || chosen->backends.count ||
                        chosen->dataset_names.count || chosen->size_count || chosen->all;
    if (request->users.count && chooses_data)
        die(STATUS_USAGE,
            "--reader is checked on cases of the suite's own; to check it on files or datasets, "
            "use `splitscan-bench run --reader`");
    if (!request->users.count && (request->has_reader_options || request->users.timeout > 0))
        die(STATUS_USAGE, "--waive, --seed and --timeout need --reader");
}

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    verify_request *request = state->input;
    request->has_reader_options |= key == OPTION_WAIVE || key == OPTION_SEED;
    if (key == ARGP_KEY_INIT) {
        state->child_inputs[0] = &request->chosen;
        state->child_inputs[1] = &request->users;
    } else if (key == OPTION_WAIVE) {
        while (argument)
            request->waived[rule_named(strsep(&argument, ","))] = true;
    } else if (key == OPTION_SEED) {
        request->seed = parse_size("--seed", argument, 0, UINT64_MAX);
    } else if (key == ARGP_KEY_END) {
        check_request(request);
    } else {
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static const struct argp parser = {
    (const struct argp_option[]){
        {"waive", OPTION_WAIVE, "RULE[,RULE...]", .doc = "Leave out rules that a reader need not obey",
         .group = 4},
        {"seed", OPTION_SEED, "N", .doc = "Of a reader's random cases (default: 1)"},
        {0},
    },
    parse_option, "[PATH...]\n--reader NAME=COMMAND",
    "Check the keys and values of every backend against the reference reader, split by split and as a parallel "
    "job. With --reader, check a reader of your own against named rules instead.\v"
    "Examples:\n"
    "  splitscan-bench verify --all\n"
    "  splitscan-bench verify -d '\\x1e' --max-split-size 1M export.dat\n"
    "  splitscan-bench verify --reader 'mine=python3 reader.py' --waive bom,lone-cr",
    .children =
        (const struct argp_child[]){{.argp = &selection_parser}, {.argp = &user_readers_parser}, {0}}};

int verify_command(int argc, char **argv) {
    static verify_request request = {.seed = 1};
    argp_parse(&parser, argc, argv, 0, NULL, &request);
    bool right = request.users.count ? true : verify_backends(&request.chosen);
    for (size_t i = 0; i < request.users.count; i++)
        right &= verify_reader(&request, &request.users.items[i]);
    user_programs_stop(&request.users);
    return right ? STATUS_OK : STATUS_FAILURE;
}
