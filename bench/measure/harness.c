/* Takes a list of subjects from the first pass to the result document. */
#include "measure/harness.h"

#include "analysis/results.h"
#include "common/messages.h"
#include "common/progress.h"
#include "common/text.h"
#include "measure/machine.h"
#include "measure/page_cache.h"
#include "measure/shim.h"
#include "measure/timing.h"
#include "subjects/backends.h"

#include <stdlib.h>
#include <string.h>

/* A sample of a small input is the mean of as many passes as fill this time. Both were chosen on the
 * reference run's virtual machine, two cores of Zen 3. */
#define SHORTEST_SAMPLE 0.001
#define SHORTEST_SAMPLE_OF_PROCESSES 0.1
#define WARM_ENOUGH 0.9

typedef struct {
    subject *subject;
    char *name;
    pass_outcome outcome;
    row_notes notes;
    size_t *samples_left;
} timed_subject;

static void note_outcome(timed_subject *one, pass_outcome outcome, const splitscan_error *error) {
    one->outcome = outcome;
    one->notes.wrong = outcome == PASS_WRONG || outcome == PASS_FAILED;
    if (outcome != PASS_RIGHT)
        one->notes.problem = printable(error->message);
}

/* A subject that goes wrong keeps giving Google Benchmark a time, since its statistics can crash when only
 * some repetitions fail. Its samples are removed afterwards. */
static void take_sample(void *context, double *wall, double *cpu) {
    timed_subject *one = context;
    show_progress("timing: %zu samples to go", *one->samples_left);
    --*one->samples_left;
    pass_time time = {1, 1, 0};
    splitscan_error error;
    bool is_process =
        one->subject->interface == INTERFACE_PROCESS || one->subject->interface == INTERFACE_COMMAND;
    double least = is_process ? SHORTEST_SAMPLE_OF_PROCESSES : SHORTEST_SAMPLE;
    if (one->outcome == PASS_RIGHT)
        note_outcome(one, time_passes(one->subject, least, &time, &error), &error);
    *wall = time.wall;
    *cpu = time.cpu;
    one->notes.peak_bytes = MAX(one->notes.peak_bytes, time.peak_bytes);
}

static void note_choice(timed_subject *one) {
    const subject *self = one->subject;
    if (self->version)
        one->notes.stands_for = checked(strdup(self->version));
    bool is_auto = strncmp(self->name, "auto", strlen("auto")) == 0 && self->interface <= INTERFACE_JOB;
    if (!is_auto || one->outcome != PASS_RIGHT)
        return;
    if (self->cold)
        evict(self->work);
    one->notes.stands_for = describe_choice(self->name, self->work);
}

static json_t *time_subjects(timed_subject *all, size_t count, int repetitions) {
    shim_benchmark *timed = NULL;
    size_t timed_count = 0;
    size_t samples_left = 0;
    for (timed_subject *one = all; one < all + count; one++) {
        const workload *work = one->subject->work;
        if (one->outcome != PASS_RIGHT)
            continue;
        *APPEND(timed, timed_count) = (shim_benchmark){one->name, work->bytes, work->expected.records, one};
        one->samples_left = &samples_left;
        samples_left += (size_t)repetitions;
    }
    if (timed_count == 0)
        return checked(json_pack("{s:{},s:[]}", "context", "benchmarks"));
    char *text = checked(shim_run(timed, timed_count, repetitions, take_sample));
    for (size_t i = 0; i < count; i++)
        note_choice(&all[i]);
    json_error_t failure;
    json_t *document = json_loads(text, 0, &failure);
    if (!document)
        die(STATUS_FAILURE, "Google Benchmark wrote bad JSON: line %d: %s", failure.line, failure.text);
    free(text);
    free(timed);
    return document;
}

/* Cold subjects evict the files that warm ones need, so each kind is timed in a run of its own. */
static json_t *time_warm_then_cold(timed_subject *all, size_t count, int repetitions) {
    size_t warm = 0;
    while (warm < count && !all[warm].subject->cold)
        warm++;
    if (warm == 0 || warm == count)
        return time_subjects(all, count, repetitions);
    json_t *document = time_subjects(all, warm, repetitions);
    json_t *cold = time_subjects(all + warm, count - warm, repetitions);
    json_array_extend(json_object_get(document, "benchmarks"), json_object_get(cold, "benchmarks"));
    json_decref(cold);
    return document;
}

static bool is_first_of_workload(const timed_subject *all, size_t index) {
    return index == 0 || all[index].subject->work != all[index - 1].subject->work;
}

/* The first warm workload that the page cache lacks, or NULL. */
static const workload *evicted_workload(const timed_subject *all, size_t count) {
    for (size_t i = 0; i < count && !all[i].subject->cold; i++) {
        double share = is_first_of_workload(all, i) ? resident_share(all[i].subject->work) : 1;
        if (share >= 0 && share < WARM_ENOUGH)
            return all[i].subject->work;
    }
    return NULL;
}

static void read_each_workload(timed_subject *all, size_t count) {
    const workload *latest = NULL;
    for (timed_subject *one = all; one < all + count && !one->subject->cold; one++) {
        if (one->outcome != PASS_RIGHT || one->subject->work == latest)
            continue;
        latest = one->subject->work;
        splitscan_error error;
        note_outcome(one, one->subject->pass(one->subject, false, &error), &error);
    }
}

/* Some kernels drop a file that was idle while the others were verified, though there is room for all. */
static void inspect_warm_workloads(timed_subject *all, size_t count) {
    if (evicted_workload(all, count))
        read_each_workload(all, count);
    const workload *evicted = evicted_workload(all, count);
    if (evicted)
        die(STATUS_FAILURE,
            "%s: cannot run warm: only %.0f%% stays in memory; use less data, or --cache cold", evicted->name,
            100 * resident_share(evicted));
    for (size_t i = 0; i < count && !all[i].subject->cold; i++)
        if (is_first_of_workload(all, i))
            all[i].notes.pages = page_kind(all[i].subject->work);
}

json_t *harness_run(subject_list *subjects, harness_settings settings) {
    size_t count = subjects->count;
    timed_subject *all = checked(calloc(count, sizeof *all));
    for (size_t i = 0; i < count; i++) {
        subject *next = &subjects->items[i];
        all[i] = (timed_subject){.subject = next, .name = row_name(id_of_subject(next))};
        splitscan_error error;
        show_progress("verifying %zu of %zu", i + 1, count);
        /* Unverified, a first pass still finds what is unavailable, and warms the process. */
        note_outcome(&all[i], next->pass(next, settings.verify, &error), &error);
    }
    if (settings.verify)
        inspect_warm_workloads(all, count);
    json_t *document = results_document(time_warm_then_cold(all, count, settings.repetitions),
                                        describe_machine(subjects->items[0].work->extents[0].path));
    clear_progress();

    for (timed_subject *one = all; one < all + count; one++) {
        results_add_row(document, one->subject, one->notes);
        free(one->name);
        free(one->notes.problem);
        free(one->notes.stands_for);
    }
    free(all);
    return document;
}
