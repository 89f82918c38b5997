/* Parsing the options of a job, and running it. */
#include "job_request.h"

#include "common/arguments.h"
#include "common/messages.h"
#include "common/progress.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

enum {
    OPTION_BACKEND = 0x800,
    OPTION_PLAN,
    OPTION_SPLIT,
    OPTION_SHARD,
    OPTION_KEEP_GOING,
    OPTION_MEMORY
};

static atomic_bool has_failures;

static bool name_and_go_on(void *context, const splitscan_error *error) {
    (void)context;
    complain_of_error(error);
    has_failures = true;
    return true;
}

static bool name_file_and_go_on(splitscan_worker *worker, const splitscan_error *error) {
    return name_and_go_on(worker, error);
}

void fail_file(const job_request *request, const char *message) {
    if (!request->keeps_going)
        die(STATUS_FAILURE, "%s", message);
    complain("%s", message);
    has_failures = true;
}

int job_status(void) {
    return has_failures ? STATUS_FAILURE : STATUS_OK;
}

static void parse_splits(char *list, job_request *request) {
    for (char *last; (last = strsep(&list, ","));) {
        const char *first = strsep(&last, "-");
        size_t from = parse_size("--split", first, 0, INT64_MAX);
        size_t to = last ? parse_size("--split", last, 0, INT64_MAX) : from;
        if (to < from)
            die(STATUS_USAGE, "--split: '%s-%s' runs backward: put the smaller number first", first, last);
        *APPEND(request->spans, request->span_count) = (splitscan_span){from, to - from + 1};
    }
}

static void parse_shard(char *count, job_request *request) {
    const char *index = strsep(&count, "/");
    if (!count)
        die(STATUS_USAGE, "--shard: '%s' must be I/N, as in 0/8", index);
    if (request->shard_count)
        die(STATUS_USAGE, "--shard: give only one; --split takes a list");
    request->shard = parse_size("--shard", index, 0, INT64_MAX);
    request->shard_count = parse_size("--shard", count, 1, SPLITSCAN_MAX_CUTS);
    if (request->shard >= request->shard_count)
        die(STATUS_USAGE, "--shard: there is no shard %s of %s: they are counted from 0", index, count);
}

static void check_inputs(const job_request *request) {
    const input_request *inputs = &request->inputs;
    if (!request->plan_path && !has_inputs(inputs))
        die(STATUS_USAGE, "no input: give files, directories or globs, - for standard input, or --plan");
    if (request->plan_path && has_inputs(inputs))
        die(STATUS_USAGE, "--plan: the plan names the inputs: give it or paths, not both");
    if (request->plan_path && has_planning_options(inputs))
        die(STATUS_USAGE, "--plan: the files are listed and cut already: give the options for listing and "
                          "splits to `splitscan splits`");
}

static error_t parse_job_option(int key, char *argument, struct argp_state *state) {
    job_request *request = state->input;
    if (key == ARGP_KEY_INIT) {
        state->child_inputs[0] = &request->inputs;
    } else if (key == OPTION_BACKEND) {
        request->inputs.options.backend = argument;
    } else if (key == 'j') {
        request->inputs.options.threads =
            (unsigned)parse_size("--threads", argument, 1, SPLITSCAN_MAX_THREADS);
    } else if (key == OPTION_SPLIT) {
        parse_splits(argument, request);
    } else if (key == OPTION_SHARD) {
        parse_shard(argument, request);
    } else if (key == OPTION_PLAN) {
        if (request->plan_path)
            die(STATUS_USAGE, "--plan: give only one");
        request->plan_path = argument;
    } else if (key == OPTION_MEMORY) {
        request->inputs.options.memory_budget = parse_size("--memory", argument, 1, UINT64_MAX);
    } else if (key == OPTION_KEEP_GOING) {
        request->keeps_going = true;
        request->inputs.options.on_failure = name_and_go_on;
    } else if (key == ARGP_KEY_END) {
        check_inputs(request);
    } else {
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static const struct argp_option job_options[] = {
    {.doc = "Sharing a job between machines:", .group = 9},
    {"plan", OPTION_PLAN, "FILE",
     .doc =
         "In place of paths: the plan that `splits --json` wrote, with its record options. - is standard input"},
    {"split", OPTION_SPLIT, "LIST", .doc = "Only these splits, counted from 0, as in 0,4-7 (repeatable)"},
    {"shard", OPTION_SHARD, "I/N",
     .doc = "Only share I of N, counted from 0: whole splits, with an even share of the bytes"},
    {.doc = "Reading:", .group = 10},
    {"backend", OPTION_BACKEND, "NAME",
     .doc = "See `splitscan backends` (default: $SPLITSCAN_BACKEND, else auto)"},
    {"threads", 'j', "N", .doc = "Default: the CPUs that the process may use"},
    {"memory", OPTION_MEMORY, "SIZE",
     .doc =
         "For long records and large decoders, over all threads (default: 128M, or 8M for each thread if that is more)"},
    {"keep-going", OPTION_KEEP_GOING, .doc = "Name each file that fails, read the rest, and exit with 1"},
    {0},
};

const struct argp job_parser = {job_options, parse_job_option,
                                .children = (const struct argp_child[]){{.argp = &input_parser}, {0}}};

static const char *copy_text(const char *text, size_t length) {
    return text ? memcpy(checked(calloc(length + 1, 1)), text, length) : NULL;
}

/* The options get strings of their own, which outlive the plan. */
static splitscan_plan *load_plan(job_request *request) {
    splitscan_error error;
    splitscan_options *options = &request->inputs.options;
    splitscan_plan *plan = splitscan_plan_load(request->plan_path, options, &error);
    die_on_error(&error);
    options->delimiter = copy_text(options->delimiter, options->delimiter_length);
    const char **texts[] = {&options->codec, &options->encoding, &options->record_start};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = *texts[i] ? checked(strdup(*texts[i])) : NULL;
    return plan;
}

/* Gives up the plan for one that was made from it. */
static splitscan_plan *narrow(splitscan_plan *plan, splitscan_plan *narrower, const splitscan_error *error) {
    die_on_error(error);
    splitscan_plan_free(plan);
    return narrower;
}

splitscan_plan *plan_job(job_request *request) {
    splitscan_error error;
    splitscan_plan *plan = request->plan_path ? load_plan(request) : plan_inputs(&request->inputs);
    if (request->span_count)
        plan = narrow(plan, splitscan_plan_select(plan, request->spans, request->span_count, &error), &error);
    if (request->shard_count)
        plan = narrow(plan, splitscan_plan_shard(plan, request->shard, request->shard_count, &error), &error);
    return plan;
}

static bool show_percentage(void *context, const splitscan_progress *progress) {
    (void)context;
    static uint64_t shown;
    uint64_t percent = progress->bytes_done / (progress->bytes_total / 100 + 1);
    if (percent != shown && progress->bytes_done < progress->bytes_total)
        show_progress("%u%%", (unsigned)percent);
    shown = percent;
    return true;
}

splitscan_progress run_job(job_request *request, const splitscan_plan *plan, splitscan_job job, bool quiet) {
    job.on_failure = request->keeps_going ? name_file_and_go_on : NULL;
    job.on_progress = quiet ? NULL : show_percentage;
    splitscan_progress totals;
    splitscan_error error;
    splitscan_run(plan, &job, &request->inputs.options, &totals, &error);
    clear_progress();
    die_on_error(&error);
    if (totals.skipped)
        complain("skipped %" PRIu64 " record%s of %" PRIu64 " bytes or more (--max-line-length)",
                 totals.skipped, totals.skipped == 1 ? "" : "s", request->inputs.options.max_line_length);
    return totals;
}

void enlarge_output_pipe(void) {
    fcntl(STDOUT_FILENO, F_SETPIPE_SZ, (int)MIB);
}
