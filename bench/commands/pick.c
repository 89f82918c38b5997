/* The pick command: advises a backend for the user's files. */
#include "commands/commands.h"
#include "commands/selection.h"
#include "commands/work_option.h"
#include "common/arguments.h"
#include "common/messages.h"
#include "common/progress.h"
#include "measure/page_cache.h"
#include "report/pick_output.h"
#include "system/clock.h"
#include "system/output_file.h"
#include "workload/read_arguments.h"

#define DEFAULT_BUDGET 30
/* When pick starts again, it gets at least this share of the budget. */
#define SHORTEST_RESTART 0.3
#define MOST_LISTINGS 4
#define MOST_FILES_NAMED 10

typedef struct {
    input_request inputs;
    const char *cache;
    const char *json;
    double budget;
    bool by_cpu_time;
    bool hashes_values;
    bool quiet;
    bool list;
} pick_request;

enum {
    OPTION_CACHE = 0x100,
    OPTION_BUDGET,
    OPTION_MINIMISE,
    OPTION_JSON,
    OPTION_LIST
};

static double parse_seconds(const char *text) {
    char *rest;
    double seconds = strtod(text, &rest);
    if (rest == text || rest[*rest == 's'] || !(seconds > 0 && seconds < 1e6))
        die(STATUS_USAGE, "--budget: '%s' must be a number of seconds above 0", text);
    return seconds;
}

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    pick_request *request = state->input;
    if (key == ARGP_KEY_INIT) {
        state->child_inputs[0] = &request->inputs;
        state->child_inputs[1] = &request->hashes_values;
        return 0;
    }
    if (key == OPTION_JSON)
        request->json = argument;
    else if (key == OPTION_CACHE)
        request->cache = parse_choice("--cache", argument, "warm", "cold") ? "cold" : "warm";
    else if (key == OPTION_BUDGET)
        request->budget = parse_seconds(argument);
    else if (key == OPTION_MINIMISE)
        request->by_cpu_time = parse_choice("--minimise", argument, "wall", "cpu");
    else if (key == 'j')
        request->inputs.options.threads =
            (unsigned)parse_size("--threads", argument, 1, SPLITSCAN_MAX_THREADS);
    else if (key == 'q')
        request->quiet = true;
    else if (key == OPTION_LIST)
        request->list = true;
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {
    (const struct argp_option[]){
        {"cache", OPTION_CACHE, "STATE",
         .doc = "warm or cold (default: cold, unless most of the input is in memory)"},
        {"budget", OPTION_BUDGET, "SECONDS", .doc = "About the longest that it may take (default: 30)"},
        {"minimise", OPTION_MINIMISE, "TIME", .doc = "wall (the default) or cpu"},
        {"minimize", .flags = OPTION_ALIAS | OPTION_HIDDEN},
        {"threads", 'j', "N", .doc = "Try at most this many (default: the CPUs that the process may use)"},
        {"json", OPTION_JSON, "FILE", .doc = "Store the advice and its figures as JSON; - prints only that"},
        {"quiet", 'q', .doc = "Print only the chosen backend's string"},
        {"list", OPTION_LIST, .doc = "Print the candidates, and time none"},
        {0},
    },
    parse_option, "PATH...",
    "Find the fastest backend, buffer size, queue depth and thread count for your files.\v"
    "A cold run drops these files, and no others, from the page cache.\n\n"
    "Examples:\n"
    "  splitscan-bench pick -r /data/logs\n"
    "  export SPLITSCAN_BACKEND=$(splitscan-bench pick -q --minimise cpu big.csv)",
    .children = (const struct argp_child[]){{.argp = &input_parser}, {.argp = &work_parser}, {0}}};

typedef struct {
    bool cold;
    char *reason;
} cache_choice;

static cache_choice choose_cache(const pick_request *request, const input_files *input) {
    if (request->cache)
        return (cache_choice){strcmp(request->cache, "cold") == 0, format_text("--cache says so")};
    workload pieces = spread_over(input);
    double resident = resident_share(&pieces);
    free(pieces.extents);
    if (resident < 0)
        return (cache_choice){
            false, format_text("the kernel tells what is cached only of data that you own or may write")};
    return (cache_choice){resident <= 0.5,
                          format_text("about %.0f%% of the input was in memory", 100 * resident)};
}

static void spare_inputs(const input_files *input, const char *output) {
    for (size_t split = 0; output && split < splitscan_plan_split_count(input->listing); split++)
        output_spare_input(output, splitscan_plan_range(input->listing, split, 0).path);
}

static void name_left_out(const input_files *input) {
    const text_list *files = &input->left_out;
    for (size_t i = 0; i < MIN(files->count, MOST_FILES_NAMED); i++)
        complain("left out %s", files->items[i]);
    if (files->count > MOST_FILES_NAMED)
        complain("left out %zu more paths, which --json lists", files->count - MOST_FILES_NAMED);
}

/* All that one call of pick holds. */
typedef struct {
    const pick_request *request;
    char *name;
    double start;
    input_files input;
    cache_choice cache;
    tuner tuning;
} pick_run;

static void tune_in_time_left(pick_run *run) {
    const pick_request *request = run->request;
    double now = wall_clock();
    double budget = MAX(run->start + request->budget - now, SHORTEST_RESTART * request->budget);
    tuner_free(&run->tuning);
    run->tuning = tune(&run->input, (tuner_settings){run->name, request->by_cpu_time, request->hashes_values,
                                                     run->cache.cold, now, budget});
}

/* A cold cache that pick chose by itself is given up where it cannot be had. */
static void tune_listing(pick_run *run) {
    tune_in_time_left(run);
    if (!run->tuning.not_cold)
        return;
    if (run->request->cache)
        die(STATUS_FAILURE, "%s", run->tuning.not_cold);
    free(run->cache.reason);
    run->cache = (cache_choice){false, format_text("some files could not be dropped from memory")};
    tune_in_time_left(run);
}

static void tune_live_input(pick_run *run) {
    for (int listings = 1;; listings++) {
        tune_listing(run);
        name_left_out(&run->input);
        if (!run->tuning.lost_input)
            return;
        if (!run->input.changed_bytes && !run->tuning.sample.work.bytes)
            die(STATUS_FAILURE, "%s: the input %s, so there is nothing to measure", run->name,
                run->input.left_out.count ? "has no text that can be read" : "is empty");
        if (listings == MOST_LISTINGS)
            die(STATUS_FAILURE, "%s: the files keep changing: use a copy, or --exclude those that change",
                run->name);
        complain("%s: much of the input has changed, so pick lists it again and starts over", run->name);
        input_files_free(&run->input);
        run->input = input_files_list(&run->request->inputs);
    }
}

static void save_json(pick_outcome outcome, const char *path) {
    json_t *document = pick_json(outcome);
    output_file file = output_open(path);
    json_dumpf(document, file.stream, JSON_COMPACT | JSON_REAL_PRECISION(7));
    fputc('\n', file.stream);
    output_commit(&file);
    json_decref(document);
}

/* A text to free: the command that counts the same records with this backend. */
static char *advised_command(const input_request *inputs, const char *backend) {
    text_list words = {0};
    add_each(&words, "", &(text_list){(const char *[]){"splitscan", "count"}, 2});
    ADD_ARGUMENT(&words, "--backend=%s", backend);
    add_record_arguments(&words, &inputs->options);
    add_listing_arguments(&words, inputs);
    if (inputs->paths.count > MOST_FILES_NAMED)
        ADD_ARGUMENT(&words, "PATH...");
    for (size_t i = 0; inputs->paths.count <= MOST_FILES_NAMED && i < inputs->paths.count; i++)
        ADD_ARGUMENT(&words, "%s%s", *inputs->paths.items[i] == '-' ? "./" : "", inputs->paths.items[i]);
    char *command = shell_words(&words);
    free_texts(&words);
    return command;
}

static int give_advice(const pick_run *run) {
    const pick_request *request = run->request;
    int status = STATUS_OK;
    FOR_EACH_CANDIDATE (one, &run->tuning.candidates) {
        if (!one->is_wrong)
            continue;
        complain("%s: %s", one->name, one->problem);
        status = STATUS_FAILURE;
    }
    if (!run->tuning.choice)
        die(STATUS_FAILURE, "%s: pick has no advice, because the best backends failed", run->name);
    char *command = advised_command(&request->inputs, run->tuning.choice->name);
    pick_outcome outcome = {&run->tuning, command, run->cache.reason, wall_clock() - run->start};
    if (request->json)
        save_json(outcome, request->json);
    bool prints_json = request->json && strcmp(request->json, "-") == 0;
    if (!prints_json && request->quiet)
        puts(run->tuning.choice->name);
    else if (!prints_json)
        print_pick(outcome);
    free(command);
    return status;
}

static int print_candidates(unsigned most_threads) {
    candidate_list list = list_candidates(most_threads);
    FOR_EACH_CANDIDATE (one, &list)
        puts(one->name);
    candidates_free(&list);
    return STATUS_OK;
}

int pick_command(int argc, char **argv) {
    static pick_request request = {.budget = DEFAULT_BUDGET};
    argp_parse(&parser, argc, argv, 0, NULL, &request);
    if (request.list)
        return print_candidates(request.inputs.options.threads);
    if (!has_inputs(&request.inputs))
        die(STATUS_USAGE, "pick needs the files that you will read");
    request.hashes_values |= must_hash(&request.inputs.options);
    progress_wanted = !request.quiet;
    pick_run run = {&request, name_of_inputs(&request.inputs), .start = wall_clock()};
    run.input = input_files_list(&request.inputs);
    spare_inputs(&run.input, request.json);
    if (request.json) {
        output_spare_foreign(request.json, is_pick_file, "an earlier output of pick");
        output_check(request.json);
    }
    run.cache = choose_cache(&request, &run.input);
    tune_live_input(&run);
    int status = give_advice(&run);
    tuner_free(&run.tuning);
    input_files_free(&run.input);
    free(run.cache.reason);
    free(run.name);
    return status;
}
