/* Parsing the options of a job, and running it. */
#include "job_request.h"

#include "common/arguments.h"
#include "common/messages.h"
#include "common/progress.h"

#include <inttypes.h>
#include <stdatomic.h>

enum {
    OPTION_BACKEND = 0x800,
    OPTION_SPLIT,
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

int job_status(void) {
    return has_failures ? STATUS_FAILURE : STATUS_OK;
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
        request->split = parse_size("--split", argument, 0, INT64_MAX);
        request->one_split = true;
    } else if (key == OPTION_MEMORY) {
        request->inputs.options.memory_budget = parse_size("--memory", argument, 1, UINT64_MAX);
    } else if (key == OPTION_KEEP_GOING) {
        request->keeps_going = true;
        request->inputs.options.on_failure = name_and_go_on;
    } else if (key == ARGP_KEY_END && !has_inputs(&request->inputs)) {
        die(STATUS_USAGE, "no input: give files, directories or globs, or - for standard input");
    } else {
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static const struct argp_option job_options[] = {
    {.doc = "Reading:", .group = 10},
    {"backend", OPTION_BACKEND, "NAME",
     .doc = "See `splitscan backends` (default: $SPLITSCAN_BACKEND, else auto)"},
    {"threads", 'j', "N", .doc = "Default: the CPUs that the process may use"},
    {"split", OPTION_SPLIT, "N", .doc = "Only this split, counted from 0"},
    {"memory", OPTION_MEMORY, "SIZE",
     .doc =
         "For long records and large decoders, over all threads (default: 128M, or 8M for each thread if that is more)"},
    {"keep-going", OPTION_KEEP_GOING, .doc = "Name each file that fails, read the rest, and exit with 1"},
    {0},
};

const struct argp job_parser = {job_options, parse_job_option,
                                .children = (const struct argp_child[]){{.argp = &input_parser}, {0}}};

splitscan_plan *plan_job(job_request *request) {
    splitscan_plan *plan = plan_inputs(&request->inputs);
    if (request->one_split && request->split >= splitscan_plan_split_count(plan))
        die(STATUS_USAGE, "--split: there is no split %zu: the input has %zu, counted from 0", request->split,
            splitscan_plan_split_count(plan));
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
    job.first_split = request->split;
    job.split_count = request->one_split;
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
