/* The pick command: advises a backend for the user's files. */
#include "analysis/advice.h"
#include "commands/commands.h"
#include "commands/selection.h"
#include "common/arguments.h"
#include "common/inputs.h"
#include "common/memory.h"
#include "common/messages.h"
#include "measure/page_cache.h"
#include "measure/tuner.h"
#include "subjects/backends.h"
#include "subjects/library.h"
#include "system/clock.h"
#include "workload/sample.h"

#include <stdlib.h>
#include <string.h>

#define DEFAULT_BUDGET 30
/* Samples are made of whole splits. */
#define SAMPLING_SPLIT_SIZE (8 * MIB)
#define RESIDENCY_SAMPLE (4096 * MIB)

typedef struct {
    input_request inputs;
    const char *cache;
    double budget;
    bool by_cpu_time;
    bool quiet;
    bool list;
} pick_request;

enum {
    OPTION_CACHE = 0x100,
    OPTION_BUDGET,
    OPTION_MINIMISE,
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
    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = &request->inputs;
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
         .doc = "warm or cold (default: cold, unless most of the input is resident)"},
        {"budget", OPTION_BUDGET, "SECONDS", .doc = "Default: 30"},
        {"minimise", OPTION_MINIMISE, "TIME", .doc = "wall (the default) or cpu"},
        {"minimize", .flags = OPTION_ALIAS | OPTION_HIDDEN},
        {"threads", 'j', "N", .doc = "Try at most this many (default: the CPUs that the process may use)"},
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
    .children = (const struct argp_child[]){{.argp = &input_parser}, {0}}};

typedef struct {
    tuner *tuning;
    subject model;
    unsigned most_threads;
    text_list unavailable;
} candidate_list;

static void add_candidate(candidate_list *list, char *name, unsigned threads) {
    candidate *added = APPEND(list->tuning->candidates, list->tuning->count);
    *added = (candidate){.subject = list->model, .remains = true};
    added->subject.name = name;
    added->subject.threads = threads;
}

/* Takes over the backend's string. */
static void add_at_each_thread_count(candidate_list *list, char *backend) {
    for (unsigned power = 1; power < 2 * list->most_threads; power *= 2) {
        unsigned threads = MIN(power, list->most_threads);
        if (strcmp(backend, "auto") != 0 || threads < list->most_threads)
            add_candidate(list, format_text("%s,threads=%u", backend, threads), threads);
    }
    free(backend);
}

static bool is_available(candidate_list *list, const char *source, const char *scanner,
                         splitscan_backend_info *info) {
    char *backend = format_text("%s+%s", source, scanner);
    splitscan_error error;
    bool available = probe_backend(backend, info, &error);
    if (!available)
        *APPEND(list->unavailable.items, list->unavailable.count) = checked(strdup(error.message));
    free(backend);
    return available;
}

static void add_tunings(candidate_list *list, const splitscan_backend_info *info) {
    const size_t buffers[] = {info->buffer / 4, info->buffer, info->buffer * 4};
    const unsigned depths[] = {info->depth, MAX(info->depth / 2, 2), info->depth * 4};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        for (size_t k = buffers[i] == info->buffer; k < (info->depth ? COUNT_OF(depths) : 1); k++) {
            char *depth = k ? format_text(",depth=%u", depths[k]) : NULL;
            add_at_each_thread_count(list, format_text("%s+%s,buffer=%zuK%s", info->source, info->scanner,
                                                       buffers[i] / KIB, depth ? depth : ""));
            free(depth);
        }
    }
}

/* In order of simplicity. Sources are tuned with the default's scanner, and scanners are tried on its source.
 */
static void add_candidates(candidate_list *list, const splitscan_backend_info *usual, bool threads_given) {
    add_candidate(list,
                  threads_given ? format_text("auto,threads=%u", list->most_threads) : format_text("auto"),
                  list->most_threads);
    add_at_each_thread_count(list, format_text("auto"));
    splitscan_backend_info *sources = NULL;
    size_t source_count = 0;
    splitscan_backend_info info;
    for (size_t i = 0; splitscan_source_name(i); i++) {
        if (!is_available(list, splitscan_source_name(i), usual->scanner, &info))
            continue;
        *APPEND(sources, source_count) = info;
        add_at_each_thread_count(list, format_text("%s+%s", info.source, info.scanner));
    }
    for (size_t i = 0; splitscan_scanner_name(i); i++)
        if (strcmp(splitscan_scanner_name(i), usual->scanner) != 0 &&
            is_available(list, usual->source, splitscan_scanner_name(i), &info))
            add_at_each_thread_count(list, format_text("%s+%s", info.source, info.scanner));
    for (size_t i = 0; i < source_count; i++)
        add_tunings(list, &sources[i]);
    free(sources);
}

/* Returns the reason, to free. */
static char *choose_cache(const pick_request *request, workload *work, bool *cold) {
    workload_sample(work, RESIDENCY_SAMPLE);
    double resident = resident_share(work);
    *cold = request->cache ? strcmp(request->cache, "cold") == 0 : resident >= 0 && resident <= 0.5;
    if (request->cache)
        return format_text("as --cache says");
    if (resident < 0)
        return format_text("as the kernel does not tell what is cached of files that you may not write");
    return format_text("as %.0f%% of the input was resident", 100 * resident);
}

static void print_figures(const tuner *tuning, const candidate *choice) {
    double gigabytes = (double)tuning->work->bytes / 1e9;
    interval cost = typical_value(choice->costs, choice->rounds, LEAD_CONFIDENCE);
    if (tuning->by_cpu_time)
        printf("Cost:        %.3f CPU s/GB (95%% interval %.3f to %.3f)\n", cost.estimate / gigabytes,
               cost.low / gigabytes, cost.high / gigabytes);
    else
        printf("Speed:       %.2f GB/s (95%% interval %.2f to %.2f), %.1f M records/s\n",
               gigabytes / cost.estimate, gigabytes / cost.high, gigabytes / cost.low,
               (double)tuning->work->expected.records / cost.estimate / 1e6);
    const candidate *usual = tuning->candidates;
    interval lead = usual->rounds ? cost_ratio(usual, choice) : (interval){0};
    if (choice == usual)
        printf("Lead:        none: keep the default\n");
    else if (usual->rounds)
        printf("Lead:        %.2fx the default, %s (95%% interval %.2f to %.2f)\n", lead.estimate,
               usual->subject.name, lead.low, lead.high);
}

static void print_others(const tuner *tuning, const candidate *choice, const text_list *unavailable) {
    const candidate *fastest = tuner_fastest(tuning);
    size_t timed = 0;
    for (const candidate *one = tuning->candidates; one < tuning->candidates + tuning->count; one++) {
        timed += one->trial_cost > 0;
        if (one != choice && one->remains && is_tied(one, fastest))
            printf("Tied:        %s (%.2fx the time)\n", one->subject.name, cost_ratio(one, choice).estimate);
    }
    for (size_t i = 0; i < unavailable->count; i++)
        printf("Unavailable: %s\n", unavailable->items[i]);
    const char *last_problem = "";
    for (const candidate *one = tuning->candidates; one < tuning->candidates + tuning->count; one++)
        if (one->problem && !one->wrong && strcmp(one->problem, last_problem) != 0) {
            printf("Unavailable: %s and the like: %s\n", one->subject.name, one->problem);
            last_problem = one->problem;
        }
    printf("Timed:       %zu of %zu candidates on %.4g MiB, %s, in %.1f s\n", timed, tuning->count,
           (double)tuning->work->bytes / MIB, tuning->work->is_sample ? "sampled evenly" : "the whole input",
           wall_clock() - tuning->start);
}

static int print_choice(const pick_request *request, tuner *tuning, const text_list *unavailable,
                        const char *cache_reason) {
    const candidate *choice = tuner_choice(tuning);
    bool any_wrong = false;
    for (const candidate *one = tuning->candidates; one < tuning->candidates + tuning->count; one++) {
        any_wrong |= one->wrong;
        if (one->wrong)
            complain("%s: %s", one->subject.name, one->problem);
    }
    if (!choice)
        die(STATUS_FAILURE, "no backend read %s rightly", tuning->work->name);
    if (request->quiet) {
        puts(choice->subject.name);
        return any_wrong;
    }
    printf("Deploy:      SPLITSCAN_BACKEND=%s (verified against the reference)\n", choice->subject.name);
    printf("Cache:       %s, %s\n", choice->subject.cold ? "cold" : "warm", cache_reason);
    print_figures(tuning, choice);
    print_others(tuning, choice, unavailable);
    return any_wrong;
}

int pick_command(int argc, char **argv) {
    static pick_request request = {.budget = DEFAULT_BUDGET};
    argp_parse(&parser, argc, argv, 0, NULL, &request);
    input_request *inputs = &request.inputs;
    if (!has_inputs(inputs))
        die(STATUS_USAGE, "pick needs the files that you will read");
    tuner tuning = {.by_cpu_time = request.by_cpu_time, .budget = request.budget, .start = wall_clock()};
    inputs->options.max_split_size = MIN(inputs->options.max_split_size, SAMPLING_SPLIT_SIZE);
    tuning.work = workload_new(name_of_inputs(inputs), &inputs->options, plan_inputs(inputs));

    splitscan_backend_info usual;
    splitscan_error error;
    probe_backend("auto", &usual, &error);
    candidate_list list = {&tuning,
                           {.interface = INTERFACE_JOB, .work = tuning.work, .pass = library_pass},
                           .most_threads = inputs->options.threads ? inputs->options.threads : usual.threads};
    char *cache_reason = choose_cache(&request, tuning.work, &list.model.cold);
    add_candidates(&list, &usual, inputs->options.threads);
    int status = STATUS_OK;
    if (!request.list) {
        tuner_run(&tuning);
        status = print_choice(&request, &tuning, &list.unavailable, cache_reason);
    }
    for (candidate *one = tuning.candidates; one < tuning.candidates + tuning.count; one++) {
        if (request.list)
            puts(one->subject.name);
        free(one->subject.name);
        free(one->problem);
        free(one->costs);
    }
    free(tuning.candidates);
    free(cache_reason);
    free_texts(&list.unavailable);
    workload_free(tuning.work);
    return status;
}
