/* Repeats the options for `run`, and reads its results back. It gives a build only the options that were
 * asked for, so an older one works until it is asked for something new. */
#include "commands/gate_side.h"

#include "common/messages.h"
#include "system/process.h"
#include "workload/read_arguments.h"

#include <inttypes.h>

static void add_split_arguments(text_list *arguments, const splitscan_options *options) {
    ADD_ARGUMENT(arguments, "--min-split-size=%" PRIu64, options->min_split_size);
    ADD_ARGUMENT(arguments, "--max-split-size=%" PRIu64, options->max_split_size);
    ADD_ARGUMENT(arguments, "--block-size=%" PRIu64, options->block_size);
    if (options->lines_per_split)
        ADD_ARGUMENT(arguments, "--lines-per-split=%" PRIu64, options->lines_per_split);
    if (options->combine)
        ADD_ARGUMENT(arguments, "--combine");
    if (options->is_splittable)
        ADD_ARGUMENT(arguments, "--no-split");
}

/* Generated data is passed by its path, so both builds read the same bytes even if their generators differ.
 */
static void add_path_arguments(text_list *arguments, const input_request *inputs, const workload *work) {
    input_request listed = *inputs;
    listed.options = work->options;
    add_listing_arguments(arguments, &listed);
    ADD_ARGUMENT(arguments, "--");
    if (work->own_path)
        ADD_ARGUMENT(arguments, "%s", work->own_path);
    add_each(arguments, "", &inputs->paths);
}

static void add_subject_arguments(text_list *arguments, const gate_request *request, int side,
                                  const text_list *backends) {
    if (request->kind == GATE_BUILDS) {
        add_each(arguments, "--backend=", backends);
        if (request->chosen.all)
            ADD_ARGUMENT(arguments, "--all");
        return;
    }
    ADD_ARGUMENT(arguments, "--no-backends");
    ADD_ARGUMENT(arguments, "--%s=yours=%s", request->kind == GATE_READERS ? "reader" : "command",
                 request->sides[side]);
    add_user_setting_arguments(arguments, &request->settings);
}

/* Ends with NULL. */
static text_list arguments_for(const gate_request *request, int side, const gate_group *group,
                               const text_list *backends) {
    text_list arguments = {0};
    *APPEND(arguments.items, arguments.count) = request->kind == GATE_BUILDS
                                                    ? checked(strdup(request->sides[side]))
                                                    : checked(realpath("/proc/self/exe", NULL));
    /* The better of two samples drops most stalls. A command's sample is already the mean of many processes.
     */
    const char *fixed[] = {"run", "--json=-", "--no-peers",
                           request->kind == GATE_COMMANDS ? "--repetitions=1" : "--repetitions=2"};
    add_each(&arguments, "", &(text_list){fixed, COUNT_OF(fixed)});
    add_subject_arguments(&arguments, request, side, backends);
    if (group->cold)
        ADD_ARGUMENT(&arguments, "--cache=cold");
    if (request->hashes_values)
        ADD_ARGUMENT(&arguments, "--work=hash");
    if (group->answers >= 0)
        ADD_ARGUMENT(&arguments, "--answers=/dev/fd/%d", group->answers);
    add_record_arguments(&arguments, &group->work->options);
    add_split_arguments(&arguments, &group->work->options);
    add_path_arguments(&arguments, &request->chosen.inputs, group->work);
    APPEND(arguments.items, arguments.count);
    return arguments;
}

static void write_to(void *stream, const char *bytes, size_t length) {
    fwrite(bytes, 1, length, stream);
}

/* A path of the first range in which the plans differ, or NULL. */
static const char *first_changed_path(const splitscan_plan *old_plan, const splitscan_plan *new_plan) {
    size_t splits = MAX(splitscan_plan_split_count(old_plan), splitscan_plan_split_count(new_plan));
    for (size_t split = 0; split < splits; split++) {
        size_t ranges =
            MAX(splitscan_plan_range_count(old_plan, split), splitscan_plan_range_count(new_plan, split));
        for (size_t i = 0; i < ranges; i++) {
            splitscan_range was = splitscan_plan_range(old_plan, split, i);
            splitscan_range is = splitscan_plan_range(new_plan, split, i);
            if (!was.path || !is.path || was.length != is.length || strcmp(was.path, is.path) != 0)
                return is.path ? is.path : was.path;
        }
    }
    return NULL;
}

/* Each process plans by itself, so none can be held to the files and lengths that the first one saw. */
static void refuse_changing_input(const input_request *inputs, const workload *work) {
    if (!has_inputs(inputs))
        return;
    splitscan_plan *plan = plan_inputs(inputs);
    const char *path = first_changed_path(work->plan, plan);
    if (path)
        die(STATUS_FAILURE,
            "%s: it is growing or being rotated, so the two sides would not read the same: gate on a copy",
            path);
    splitscan_plan_free(plan);
}

void prepare_sides(const gate_request *request) {
    setenv("SPLITSCAN_COMMIT", "", true); /* spares each process a call of git */
    /* Whether malloc() reuses a reader's buffers from pass to pass depends on all that was allocated before,
     * and moves a row by up to a quarter. With a fixed threshold, every pass of either build gets new ones.
     */
    if (request->kind == GATE_BUILDS)
        setenv("MALLOC_MMAP_THRESHOLD_", "131072", false);
}

side_end run_side(const gate_request *request, int side, const gate_group *group, const text_list *backends,
                  run_results *results) {
    text_list arguments = arguments_for(request, side, group, backends);
    char *text;
    size_t length;
    FILE *output = checked(open_memstream(&text, &length));
    process_end end = process_run(arguments.items, request->deadline, write_to, output);
    fclose(output);
    refuse_changing_input(&request->chosen.inputs, group->work);
    bool may_lack_format = side == OLD && request->kind == GATE_BUILDS && group->work->data &&
                           group->answers < 0 && !has_line_format(&group->work->options);
    side_end how = end.late                                        ? SIDE_LATE
                   : may_lack_format && end.status == STATUS_USAGE ? SIDE_LACKS_FORMAT
                                                                   : SIDE_RAN;
    if (how == SIDE_RAN &&
        (results_read(json_loadb(text, length, 0, NULL), results) || end.status > STATUS_FAILURE))
        die(STATUS_FAILURE, "%s: no results for %s (exit status %d)%s", request->sides[side],
            group->work->name, end.status,
            request->kind == GATE_BUILDS
                ? ": is it a working splitscan-bench? For other programs, give --readers or --commands"
                : "");
    free(text);
    free_texts(&arguments);
    return how;
}
