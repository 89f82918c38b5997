/* The verify command: checks the backends against the reference reader. */
#include "commands/commands.h"
#include "commands/selection.h"
#include "common/memory.h"
#include "common/messages.h"
#include "common/progress.h"
#include "subjects/backends.h"
#include "subjects/library.h"
#include "workload/solve.h"

#include <inttypes.h>

#define DEFAULT_SIZE (48 * MIB) /* two splits */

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

int verify_command(int argc, char **argv) {
    static selection chosen;
    static const struct argp_child children[] = {{.argp = &selection_parser}, {0}};
    struct argp parser = {
        .args_doc = "[PATH...]",
        .doc = "Check the keys and values of every backend against the reference reader, split by "
               "split and as a parallel job.\v"
               "Examples:\n"
               "  splitscan-bench verify --all\n"
               "  splitscan-bench verify -d '\\x1e' --max-split-size 1M export.dat",
        .children = children};
    argp_parse(&parser, argc, argv, 0, NULL, &chosen);
    text_list every = {0};
    list_named_backends(&every);
    list_backend_pairs(&every);
    workload_list list = select_workloads(&chosen, DEFAULT_SIZE, false);
    bool named = chosen.backends.count;
    bool right = true;
    for (size_t i = 0; i < list.count; i++)
        right &= verify_workload(list.items[i].work, named ? &chosen.backends : &every, named);
    workloads_free(&list);
    free_texts(&every);
    return right ? STATUS_OK : STATUS_FAILURE;
}
