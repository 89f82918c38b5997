/* The gate command. A round runs each build once on each dataset, in a fresh process, one right after the
 * other. So what the machine's load does to one side it mostly does to the other, and a lucky memory layout
 * lasts one round. */
#include "commands/commands.h"
#include "commands/selection.h"
#include "commands/threshold.h"
#include "common/arguments.h"
#include "common/inputs.h"
#include "common/memory.h"
#include "common/messages.h"
#include "common/progress.h"
#include "report/verdict_table.h"
#include "support/escape.h"
#include "system/clock.h"
#include "system/process.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Tuned with `bench/calibrate gate` on the reference run's virtual machine, two cores of Zen 3. */
#define DEFAULT_SIZE (8 * MIB)
#define DEFAULT_ROUNDS 320
/* Without --rounds, a machine too noisy for a verdict is given up on after this long. */
#define DEFAULT_SECONDS 100
/* Rows are judged after this many rounds, again at each doubling, and at the end. */
#define FIRST_LOOK 10

enum {
    OLD,
    NEW
};

typedef struct {
    selection chosen;
    const char *programs[2];
    double threshold;
    size_t rounds; /* 0: the default */
} gate_request;

/* One workload, and what the first round taught about it. */
typedef struct {
    const workload *work;
    run_results first[2];
    int answers; /* a file in memory with the old build's first run */
} gate_group;

enum {
    OPTION_THRESHOLD = 0x100,
    OPTION_ROUNDS
};

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    gate_request *request = state->input;
    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = &request->chosen;
    else if (key == ARGP_KEY_ARG && state->arg_num < 2)
        request->programs[state->arg_num] = argument;
    else if (key == OPTION_THRESHOLD)
        request->threshold = parse_threshold(argument);
    else if (key == OPTION_ROUNDS)
        request->rounds = parse_size("--rounds", argument, 2, 10000);
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {
    (const struct argp_option[]){
        {"threshold", OPTION_THRESHOLD, "PERCENT", .doc = "The slowdown that matters (default: 5)"},
        {"rounds", OPTION_ROUNDS, "N",
         .doc = "At most this many; a row stops when its verdict is clear (default: 320, and 100 s)"},
        {0},
    },
    parse_option, "OLD NEW [PATH...]",
    "Time two splitscan-bench programs in alternation on the same files, and judge the new one.\v"
    "Exit status: 1 for a regression, a wrong answer or a row that vanished; 3 where a row stayed too noisy to tell.\n\n"
    "Examples:\n"
    "  splitscan-bench gate base/bin/splitscan-bench build/bin/splitscan-bench",
    .children = (const struct argp_child[]){{.argp = &selection_parser}, {0}}};

#define ADD_ARGUMENT(list, ...) (*APPEND((list)->items, (list)->count) = format_text(__VA_ARGS__))

static void add_each(text_list *arguments, const char *prefix, const text_list *values) {
    for (size_t i = 0; i < values->count; i++)
        ADD_ARGUMENT(arguments, "%s%s", prefix, values->items[i]);
}

/* Generated data is passed by its path, so both builds read the same bytes even if their generators differ.
 */
static void add_input_arguments(text_list *arguments, const input_request *inputs, const workload *work) {
    const splitscan_options *options = &work->options;
    char escaped[ESCAPED_SIZE(SPLITSCAN_MAX_DELIMITER)];
    escape_bytes(escaped, sizeof escaped, options->delimiter, options->delimiter_length, ESCAPE_ALL);
    if (options->delimiter)
        ADD_ARGUMENT(arguments, "--delimiter=%s", escaped);
    if (options->max_line_length)
        ADD_ARGUMENT(arguments, "--max-line-length=%llu", (unsigned long long)options->max_line_length);
    if (options->codec)
        ADD_ARGUMENT(arguments, "--codec=%s", options->codec);
    if (options->recursive || options->ignore_subdirs)
        ADD_ARGUMENT(arguments, "%s", options->recursive ? "--recursive" : "--ignore-subdirs");
    add_each(arguments, "--include=", &inputs->includes);
    add_each(arguments, "--exclude=", &inputs->excludes);
    if (inputs->path_list)
        ADD_ARGUMENT(arguments, "-Dmapreduce.input.fileinputformat.inputdir=%s", inputs->path_list);
    ADD_ARGUMENT(arguments, "--");
    if (work->own_path)
        ADD_ARGUMENT(arguments, "%s", work->own_path);
    add_each(arguments, "", &inputs->paths);
}

static void write_to(void *stream, const char *bytes, size_t length) {
    fwrite(bytes, 1, length, stream);
}

/* With no backends given, the build runs its own default ones. */
static run_results run_build(const gate_request *request, int side, const gate_group *group,
                             const text_list *backends) {
    text_list arguments = {0};
    const char *fixed[] = {request->programs[side], "run", "--json=-", "--no-peers", "--repetitions=3"};
    add_each(&arguments, "", &(text_list){fixed, COUNT_OF(fixed)});
    add_each(&arguments, "--backend=", backends);
    if (request->chosen.all)
        ADD_ARGUMENT(&arguments, "--all");
    if (group->answers >= 0)
        ADD_ARGUMENT(&arguments, "--answers=/dev/fd/%d", group->answers);
    add_input_arguments(&arguments, &request->chosen.inputs, group->work);
    APPEND(arguments.items, arguments.count);

    char *text;
    size_t length;
    FILE *output = checked(open_memstream(&text, &length));
    int status = process_read(arguments.items, write_to, output);
    fclose(output);
    run_results results;
    if (results_read(json_loadb(text, length, 0, NULL), &results) || status > STATUS_FAILURE)
        die(STATUS_FAILURE, "%s: no results for %s (exit status %d): is it a working splitscan-bench?",
            request->programs[side], group->work->name, status);
    free(text);
    free_texts(&arguments);
    return results;
}

/* The builds know the workload by its file's name. */
static char *name_for(const gate_group *group, const result_row *row) {
    subject_id id = id_of_row(row);
    id.dataset = group->work->name;
    return row_name(id);
}

static void take_round(comparison *all, const gate_group *group, const run_results runs[2], bool is_first) {
    for (const result_row *was = runs[OLD].rows; was < runs[OLD].rows + runs[OLD].row_count; was++) {
        const result_row *is = results_row(&runs[NEW], id_of_row(was));
        char *name = name_for(group, was);
        /* Other work on the machine only ever slows a pass, so a process counts with its best one. */
        if (!judge_absence(all, name, was, is) && is_open(all, comparison_row(all, name)))
            add_pair(comparison_row(all, name), quantile(was->rates, was->count, 1),
                     quantile(is->rates, is->count, 1));
        if (is_first && !answer_matches(&runs[NEW].datasets[0].expected, &was->dataset->expected, true))
            comparison_row(all, name)->verdict = VERDICT_WRONG;
        free(name);
    }
    for (const result_row *is = runs[NEW].rows; is_first && is < runs[NEW].rows + runs[NEW].row_count; is++) {
        char *name = name_for(group, is);
        if (!results_row(&runs[OLD], id_of_row(is)))
            judge_absence(all, name, NULL, is);
        free(name);
    }
}

static void run_first_round(comparison *all, const gate_request *request, gate_group *group) {
    group->answers = -1;
    for (int side = OLD; side <= NEW; side++)
        group->first[side] = run_build(request, side, group, &request->chosen.backends);
    take_round(all, group, group->first, true);
    group->answers = memfd_create("answers", 0);
    if (json_dumpfd(group->first[OLD].document, group->answers, JSON_COMPACT) != 0)
        die(STATUS_FAILURE, "cannot keep the answers in memory: %m");
}

/* Returns false if none of the group's rows is open. */
static bool run_later_round(comparison *all, const gate_request *request, const gate_group *group,
                            size_t round) {
    text_list backends = {0};
    const run_results *first = &group->first[OLD];
    for (const result_row *row = first->rows; row < first->rows + first->row_count; row++) {
        char *name = name_for(group, row);
        if (row->count && is_open(all, comparison_row(all, name)))
            *APPEND(backends.items, backends.count) = row->subject;
        free(name);
    }
    if (!backends.count)
        return false;
    run_results runs[2];
    int leader = round % 2 ? OLD : NEW; /* in turns, as going first may help or hurt */
    runs[leader] = run_build(request, leader, group, &backends);
    runs[!leader] = run_build(request, !leader, group, &backends);
    take_round(all, group, runs, false);
    results_free(&runs[OLD]);
    results_free(&runs[NEW]);
    free(backends.items);
    return true;
}

static bool is_look(size_t round, size_t rounds) {
    size_t multiple = round / FIRST_LOOK;
    return round == rounds || (round % FIRST_LOOK == 0 && (multiple & (multiple - 1)) == 0);
}

static void run_rounds(comparison *all, const gate_request *request, gate_group *groups, size_t count) {
    size_t rounds = request->rounds ? request->rounds : DEFAULT_ROUNDS;
    double deadline = request->rounds ? INFINITY : wall_clock() + DEFAULT_SECONDS;
    size_t looks = 0;
    for (size_t round = 1; round <= rounds; round++)
        looks += is_look(round, rounds);
    for (size_t i = 0; i < count; i++)
        run_first_round(all, request, &groups[i]);
    bool any_open = true;
    for (size_t round = 2; any_open && round <= rounds; round++) {
        show_progress("round %zu of at most %zu", round, rounds);
        any_open = false;
        for (size_t i = 0; i < count; i++)
            any_open |= run_later_round(all, request, &groups[i], round);
        if (round >= FIRST_LOOK && wall_clock() > deadline)
            rounds = round;
        for (size_t i = 0; is_look(round, rounds) && i < all->count; i++)
            judge_pairs(all, &all->rows[i], looks);
    }
    clear_progress();
}

int gate_command(int argc, char **argv) {
    static gate_request request = {.threshold = DEFAULT_THRESHOLD};
    argp_parse(&parser, argc, argv, 0, NULL, &request);
    if (!request.programs[NEW])
        die(STATUS_USAGE, "gate needs two splitscan-bench programs, the old and the new");
    for (size_t i = 0; i < request.chosen.dataset_names.count; i++)
        if (program_pair_find(request.chosen.dataset_names.items[i]))
            die(STATUS_USAGE, "gate times the library, and '%s' times a program",
                request.chosen.dataset_names.items[i]);
    workload_list workloads = select_workloads(&request.chosen, DEFAULT_SIZE, false);
    gate_group *groups = checked(calloc(workloads.count, sizeof *groups));
    for (size_t i = 0; i < workloads.count; i++)
        groups[i].work = workloads.items[i].work;
    comparison all = {.threshold = request.threshold};
    run_rounds(&all, &request, groups, workloads.count);
    for (size_t i = 0; i < workloads.count; i++) {
        results_free(&groups[i].first[OLD]);
        results_free(&groups[i].first[NEW]);
        close(groups[i].answers);
    }
    free(groups);
    workloads_free(&workloads);
    print_verdicts(&all);
    int status = summarise_comparison(&all).status;
    comparison_free(&all);
    return status;
}
