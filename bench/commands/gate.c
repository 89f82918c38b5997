/* The gate command: times an old and a new version in alternation, and judges the new one. */
#include "commands/cache_option.h"
#include "commands/commands.h"
#include "commands/gate_rounds.h"
#include "commands/gate_side.h"
#include "commands/threshold.h"
#include "commands/work_option.h"
#include "common/arguments.h"
#include "common/memory.h"
#include "common/messages.h"
#include "measure/page_cache.h"
#include "report/verdict_files.h"
#include "report/verdict_table.h"
#include "system/clock.h"
#include "system/output_file.h"

#include <math.h>
#include <unistd.h>

/* Many short pairs cancel noise better than a few long ones. Tuned with `bench/calibrate gate` on the
 * reference run's virtual machine, two cores of Zen 3. */
#define DEFAULT_SIZE (8 * MIB)
#define DEFAULT_ROUNDS 320
#define DEFAULT_BUDGET 100

typedef struct {
    gate_request request;
    cache_states caches;
    double threshold;
    double budget; /* seconds; 0 for the default */
    const char *json;
    const char *markdown;
} gate_options;

enum {
    OPTION_READERS = 0x100,
    OPTION_COMMANDS,
    OPTION_THRESHOLD,
    OPTION_ROUNDS,
    OPTION_BUDGET,
    OPTION_JSON,
    OPTION_MARKDOWN
};

static void set_kind(gate_request *request, gate_kind kind) {
    if (request->kind != GATE_BUILDS && request->kind != kind)
        die(STATUS_USAGE, "give --readers or --commands, not both");
    request->kind = kind;
}

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    gate_options *options = state->input;
    gate_request *request = &options->request;
    if (key == ARGP_KEY_INIT) {
        void *inputs[] = {&request->chosen, &options->caches, &request->hashes_values, &request->settings};
        memcpy(state->child_inputs, inputs, sizeof inputs);
    } else if (key == ARGP_KEY_ARG && state->arg_num < 2) {
        request->sides[state->arg_num] = argument;
    } else if (key == OPTION_READERS || key == OPTION_COMMANDS) {
        set_kind(request, key == OPTION_READERS ? GATE_READERS : GATE_COMMANDS);
    } else if (key == OPTION_THRESHOLD) {
        options->threshold = parse_threshold(argument);
    } else if (key == OPTION_ROUNDS) {
        request->rounds = parse_size("--rounds", argument, 2, 10000);
    } else if (key == OPTION_BUDGET) {
        options->budget = (double)parse_size("--budget", argument, 1, 1000000);
    } else if (key == OPTION_JSON) {
        options->json = argument;
    } else if (key == OPTION_MARKDOWN) {
        options->markdown = argument;
    } else {
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static const struct argp parser = {
    (const struct argp_option[]){
        {"readers", OPTION_READERS, .doc = "OLD and NEW are commands that start your reader"},
        {"commands", OPTION_COMMANDS, .doc = "OLD and NEW are whole programs, with {} for the path"},
        {"threshold", OPTION_THRESHOLD, "PERCENT", .doc = "The slowdown that matters (default: 5)"},
        {"rounds", OPTION_ROUNDS, "N",
         .doc = "At most this many; a row stops once its verdict is sure (default: 320)"},
        {"budget", OPTION_BUDGET, "SECONDS",
         .doc = "Stop after this long (default: 100, or no limit with --rounds)"},
        {"json", OPTION_JSON, "FILE", .doc = "Store the verdicts as JSON; - prints it, not the table"},
        {"markdown", OPTION_MARKDOWN, "FILE", .doc = "Store them as Markdown; - prints it, not the table"},
        {0},
    },
    parse_option, "OLD NEW [PATH...]",
    "Time an old and a new version in alternation on the same files, and judge the new one. "
    "By default they are two splitscan-bench programs.\v"
    "Exit status: 1 for a regression, a wrong answer or a row that vanished; 3 where a row stayed too noisy to tell.\n\n"
    "Examples:\n"
    "  splitscan-bench gate base/bin/splitscan-bench build/bin/splitscan-bench\n"
    "  splitscan-bench gate --readers old/adapter new/adapter\n"
    "  splitscan-bench gate --commands 'old/count {}' 'new/count {}' app.log",
    .children = (const struct argp_child[]){{.argp = &selection_parser},
                                            {.argp = &cache_parser},
                                            {.argp = &work_parser},
                                            {.argp = &user_settings_parser},
                                            {0}}};

static void check_request(const gate_request *request) {
    const selection *chosen = &request->chosen;
    if (!request->sides[NEW])
        die(STATUS_USAGE,
            "gate needs the old and the new: two splitscan-bench programs, or with --readers or --commands two of yours");
    if (request->kind == GATE_BUILDS && (request->settings.has_prints || request->settings.timeout > 0))
        die(STATUS_USAGE, "--prints and --timeout are for your own programs: add --readers or --commands");
    if (request->kind != GATE_BUILDS && (chosen->backends.count || request->hashes_values))
        die(STATUS_USAGE,
            "--backend and --work are for the library: leave them out with --readers and --commands");
    for (int side = OLD; side <= NEW && request->kind == GATE_COMMANDS; side++)
        if (!strstr(request->sides[side], "{}"))
            die(STATUS_USAGE, "--commands: '%s' needs {} where the input's path goes", request->sides[side]);
    for (size_t i = 0; i < chosen->dataset_names.count; i++)
        if (program_set_find(chosen->dataset_names.items[i]))
            die(STATUS_USAGE,
                "'%s' times the splitscan program against a tool, which only run does: try --commands",
                chosen->dataset_names.items[i]);
}

static void check_outputs(const gate_options *options) {
    if (options->json && options->markdown && strcmp(options->json, options->markdown) == 0)
        die(STATUS_USAGE, "--json and --markdown both name '%s': give each its own", options->json);
    if (options->json) {
        output_spare_foreign(options->json, is_verdict_json, "an earlier gate's JSON");
        output_check(options->json);
    }
    if (options->markdown) {
        output_spare_foreign(options->markdown, is_verdict_markdown, "an earlier gate's Markdown");
        output_check(options->markdown);
    }
}

/* A command is not told what the records are, so it gets such a dataset only by name. */
static bool suits(const gate_request *request, const workload *work) {
    return request->kind != GATE_COMMANDS || !is_dataset_with_options(work) ||
           request->chosen.dataset_names.count;
}

static void compare_sides(comparison *all, const gate_options *options, const workload_list *workloads) {
    gate_group *groups = NULL;
    size_t count = 0;
    for (size_t i = 0; i < workloads->count; i++) {
        const workload *work = workloads->items[i].work;
        if (options->caches.warm && suits(&options->request, work))
            *APPEND(groups, count) = (gate_group){work, false, .answers = -1};
        if (options->caches.cold && suits(&options->request, work))
            *APPEND(groups, count) = (gate_group){work, true, .answers = -1};
    }
    bool in_time = run_rounds(all, &options->request, groups, count);
    if (!in_time)
        complain("stopped after %g s: a larger --budget, or less data, allows more rounds", options->budget);
    for (size_t i = 0; i < count; i++) {
        results_free(&groups[i].first);
        if (groups[i].answers >= 0)
            close(groups[i].answers);
    }
    free(groups);
}

/* Returns whether it went to standard output. */
static bool save(const char *path, void (*write_verdicts)(FILE *, const comparison *),
                 const comparison *all) {
    if (!path)
        return false;
    output_file file = output_open(path);
    write_verdicts(file.stream, all);
    output_commit(&file);
    return strcmp(path, "-") == 0;
}

int gate_command(int argc, char **argv) {
    static gate_options options = {.threshold = DEFAULT_THRESHOLD};
    gate_request *request = &options.request;
    argp_parse(&parser, argc, argv, 0, NULL, &options);
    check_request(request);
    check_outputs(&options);
    if (options.budget == 0)
        options.budget = request->rounds ? INFINITY : DEFAULT_BUDGET;
    request->rounds = request->rounds ? request->rounds : DEFAULT_ROUNDS;
    request->deadline = wall_clock() + options.budget;
    prepare_sides(request);

    workload_list workloads = select_workloads(&request->chosen, DEFAULT_SIZE, false);
    for (size_t i = 0; i < workloads.count; i++) {
        workload_spare(workloads.items[i].work, options.json);
        workload_spare(workloads.items[i].work, options.markdown);
        if (options.caches.cold)
            check_can_evict(workloads.items[i].work);
    }
    comparison all = {.threshold = options.threshold};
    compare_sides(&all, &options, &workloads);
    workloads_free(&workloads);

    bool printed = save(options.json, write_verdict_json, &all);
    printed |= save(options.markdown, write_verdict_markdown, &all);
    if (!printed)
        print_verdicts(&all);
    int status = summarise_comparison(&all).status;
    comparison_free(&all);
    return status;
}
