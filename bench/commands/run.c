/* The run command: verifies and times subjects, and stores the results. */
#include "commands/cache_option.h"
#include "commands/commands.h"
#include "commands/run_subjects.h"
#include "commands/work_option.h"
#include "common/arguments.h"
#include "common/memory.h"
#include "common/messages.h"
#include "common/progress.h"
#include "measure/harness.h"
#include "measure/machine.h"
#include "measure/page_cache.h"
#include "report/run_table.h"
#include "system/output_file.h"
#include "workload/solve.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DEFAULT_REPETITIONS 7
#define SIZE_IN_CACHE (256 * KIB)

typedef struct {
    selection chosen;
    cache_states caches;
    subject_request subjects;
    int repetitions;
    const char *json;
    const char *label;
    const char *answers;
    bool hashes_values;
    bool hadoop;
} run_request;

enum {
    OPTION_INTERFACE = 0x100,
    OPTION_REPETITIONS,
    OPTION_JSON,
    OPTION_LABEL,
    OPTION_ANSWERS,
    OPTION_IN_MEMORY,
    OPTION_NO_BACKENDS,
    OPTION_NO_PEERS,
    OPTION_HADOOP
};

static void add_threads(subject_request *subjects, unsigned threads) {
    for (size_t i = 0; i < subjects->thread_count; i++)
        if (subjects->threads[i] == threads)
            return;
    *APPEND(subjects->threads, subjects->thread_count) = threads;
}

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    run_request *request = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &request->chosen;
        state->child_inputs[1] = &request->hashes_values;
        state->child_inputs[2] = &request->subjects.users;
        state->child_inputs[3] = &request->caches;
        break;
    case OPTION_INTERFACE:
        if (interface_named(argument) > INTERFACE_JOB)
            die(STATUS_USAGE, "--interface: '%s' must be batch, record or job", argument);
        *APPEND(request->subjects.interfaces, request->subjects.interface_count) = interface_named(argument);
        break;
    case 'j':
        while (argument)
            add_threads(&request->subjects,
                        (unsigned)parse_size("--threads", strsep(&argument, ","), 1, SPLITSCAN_MAX_THREADS));
        break;
    case OPTION_REPETITIONS:
        request->repetitions = (int)parse_size("--repetitions", argument, 1, 10000);
        break;
    case OPTION_JSON:
        request->json = argument;
        break;
    case OPTION_LABEL:
        request->label = argument;
        break;
    case OPTION_ANSWERS:
        request->answers = argument;
        break;
    case OPTION_IN_MEMORY:
        request->subjects.in_memory = true;
        break;
    case OPTION_NO_BACKENDS:
        request->subjects.no_backends = true;
        break;
    case OPTION_NO_PEERS:
        request->subjects.no_peers = true;
        break;
    case OPTION_HADOOP:
        request->hadoop = true;
        break;
    default:
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static const struct argp parser = {
    (const struct argp_option[]){
        {"threads", 'j', "N[,N...]", .doc = "Time parallel jobs on this many threads (default: one reader)"},
        {"interface", OPTION_INTERFACE, "NAME", .doc = "batch (the default), record or job (repeatable)"},
        {"repetitions", OPTION_REPETITIONS, "N", .doc = "Samples of each row (default: 7)"},
        {"json", OPTION_JSON, "FILE",
         .doc = "Store the run as Google Benchmark JSON; - prints it, not the table"},
        {"label", OPTION_LABEL, "TEXT", .doc = "What reports call this run (default: the name of its file)"},
        {"in-memory", OPTION_IN_MEMORY,
         .doc = "Time only the scanners, on a copy in memory (default size: 256K)"},
        {"no-backends", OPTION_NO_BACKENDS, .doc = "Leave out the backends, to time only your own code"},
        {"no-peers", OPTION_NO_PEERS, .doc = "Leave out the peers and the ceilings"},
        {"hadoop", OPTION_HADOOP,
         .doc = "Add Hadoop's reader and the drop-in for it, from $HADOOP_CLASSPATH"},
        {"answers", OPTION_ANSWERS, "RUN.json",
         .doc = "Check the passes against this run's answers, and do not verify again"},
        {0},
    },
    parse_option, "[PATH...]",
    "Verify the backends against the reference reader, then time them beside peers and ceilings, on generated data or "
    "on your own files.\v"
    "By default it runs read, mmap, avx2, uring, hyperscan, auto, and read with the widest scanner, on short, "
    "csv-crlf, log, long, multi, log.gz and log.zst. "
    "These datasets time the splitscan program against other tools, on one thread and on all: count, count-short, "
    "count-4k, cat, cat-short, cat-gzip, gzip, bgzf, zstd, zstd-frames, bzip2, wordcount, wordcount-many, wordcount-gzip, "
    "wordcount-zstd, wordcount-pipe, small-files.\n\n"
    "Examples:\n"
    "  splitscan-bench run --json run.json\n"
    "  splitscan-bench run --dataset log --cache cold --data-dir /mnt/nvme\n"
    "  splitscan-bench run --backend auto -j 1,2,4 -d '\\n\\n' mail.txt",
    .children = (const struct argp_child[]){{.argp = &selection_parser},
                                            {.argp = &work_parser},
                                            {.argp = &user_programs_parser},
                                            {.argp = &cache_parser},
                                            {0}}};

static void take_answer(workload *work, const run_results *answers) {
    const result_dataset *known = results_dataset(answers, work->name);
    if (!known)
        die(STATUS_USAGE, "--answers: %s has no answer for %s", answers->label, work->name);
    work->expected = known->expected;
    work->bytes = known->bytes;
    work->has_cr_lf = known->has_cr_lf;
    workload_examine(work);
}

static void solve_workloads(const workload_list *workloads, const run_request *request) {
    run_results answers = request->answers ? results_load(request->answers) : (run_results){0};
    for (size_t i = 0; i < workloads->count; i++) {
        workload *work = workloads->items[i].work;
        work->hashes_values =
            (request->hashes_values || must_hash(&work->options)) && !workloads->items[i].programs;
        if (request->answers)
            take_answer(work, &answers);
        else
            workload_solve(work);
        if (work->expected.records == 0 && leading_records(&work->options))
            die(STATUS_FAILURE, "%s: --skip and --header leave no record, so there is nothing to measure",
                work->name);
        if (work->bytes == 0)
            die(STATUS_FAILURE, "%s: the input is empty, so there is nothing to measure", work->name);
    }
    results_free(&answers);
}

static int judge_run(const run_results *results) {
    bool has_figure = false;
    bool has_fault = false;
    const result_row *unavailable = NULL;
    for (const result_row *row = results->rows; row < results->rows + results->row_count; row++) {
        if (is_under_test(row->role) && row->count)
            has_figure = true;
        else if (is_under_test(row->role))
            unavailable = row;
        has_fault |= row->wrong;
        if (row->wrong)
            complain("%s: %s", row->name, row->problem);
    }
    if (!has_figure && !has_fault && unavailable)
        complain("nothing to time: %s: %s", unavailable->name, unavailable->problem);
    return has_figure && !has_fault ? STATUS_OK : STATUS_FAILURE;
}

static void check_request(const run_request *request) {
    bool has_programs = request->subjects.users.count || request->hadoop;
    if (request->subjects.no_backends && (!has_programs || request->chosen.backends.count))
        die(STATUS_USAGE, "--no-backends needs --reader, --command or --hadoop, and no --backend");
    const subject_request *subjects = &request->subjects;
    if (subjects->in_memory && (has_programs || request->chosen.backends.count || subjects->thread_count ||
                                subjects->interface_count || request->caches.cold))
        die(STATUS_USAGE,
            "--in-memory times every scanner on one thread: leave out --backend, --threads, --interface, --cache cold and your own programs");
    if (request->hashes_values && has_programs)
        die(STATUS_USAGE,
            "--work hash cannot be asked of --reader, --command or --hadoop: time those in a run of their own");
}

int run_command(int argc, char **argv) {
    static run_request request = {.repetitions = DEFAULT_REPETITIONS};
    argp_parse(&parser, argc, argv, 0, NULL, &request);
    check_request(&request);
    if (request.hadoop)
        add_hadoop_programs(&request.subjects.users);
    bool prints_json = request.json && strcmp(request.json, "-") == 0;
    progress_wanted = !prints_json || !isatty(STDERR_FILENO); /* the line on a terminal is then gate's */
    if (request.json)
        results_check_path(request.json);
    if (request.json && request.answers)
        output_spare_input(request.json, request.answers);
    bool in_memory = request.subjects.in_memory;
    workload_list workloads =
        select_workloads(&request.chosen, in_memory ? SIZE_IN_CACHE : default_data_size(), !in_memory);
    for (size_t i = 0; i < workloads.count; i++)
        workload_spare(workloads.items[i].work, request.json);
    for (size_t i = 0; request.caches.cold && i < workloads.count; i++)
        check_can_evict(workloads.items[i].work);
    solve_workloads(&workloads, &request);

    subject_list subjects = {0};
    for (size_t i = 0; request.caches.warm && i < workloads.count; i++)
        add_subjects(&subjects, &request.subjects, &request.chosen, &workloads.items[i], false);
    for (size_t i = 0; request.caches.cold && i < workloads.count; i++)
        add_subjects(&subjects, &request.subjects, &request.chosen, &workloads.items[i], true);
    json_t *document = harness_run(&subjects, (harness_settings){request.repetitions, !request.answers});
    subjects_free(&subjects);
    user_programs_stop(&request.subjects.users);
    workloads_free(&workloads);

    char *commit = request.json ? current_commit() : NULL;
    results_set_origin(document, request.label, commit);
    free(commit);
    run_results results;
    const char *problem = results_read(document, &results);
    if (problem)
        die(STATUS_FAILURE, "the results cannot be read back: %s", problem);
    if (request.json)
        results_save(&results, request.json);
    if (!prints_json)
        print_results(&results);
    int status = judge_run(&results);
    results_free(&results);
    return status;
}
