#include "measure/harness.h"

#include "analysis/results.h"
#include "common/memory.h"
#include "common/messages.h"
#include "common/progress.h"
#include "common/text.h"
#include "measure/machine.h"
#include "measure/page_cache.h"
#include "measure/shim.h"
#include "measure/timing.h"

#include <stdlib.h>
#include <string.h>

/* A sample of a small input is the mean of as many passes as fill this time. */
#define SHORTEST_SAMPLE 0.001
#define SHORTEST_SAMPLE_OF_PROCESSES 0.1

typedef struct {
    subject *subject;
    char *name;
    pass_outcome outcome;
    char *problem;
    size_t *samples_left;
} timed_subject;

char *row_name(const subject *row) {
    return format_text("%s/%s/%s/%s/j%u", row->work->name, row->name, row->cold ? "cold" : "warm",
                       row->interface, row->threads);
}

static void note_outcome(timed_subject *row, pass_outcome outcome, const splitscan_error *error) {
    row->outcome = outcome;
    if (outcome != PASS_RIGHT)
        row->problem = printable(error->message);
}

/* A row that goes wrong keeps giving Google Benchmark a time, since its statistics can crash when only some
 * repetitions fail. Its samples are removed afterwards. */
static void take_sample(void *context, double *wall, double *cpu) {
    timed_subject *row = context;
    show_progress("timing: %zu samples to go", (*row->samples_left)--);
    pass_time time = {1, 1};
    splitscan_error error;
    bool is_process = strcmp(row->subject->interface, "process") == 0;
    double least = is_process ? SHORTEST_SAMPLE_OF_PROCESSES : SHORTEST_SAMPLE;
    if (row->outcome == PASS_RIGHT)
        note_outcome(row, time_passes(row->subject, least, &time, &error), &error);
    *wall = time.wall;
    *cpu = time.cpu;
}

static void remove_samples(json_t *samples, const char *name) {
    size_t length = strlen(name);
    for (size_t i = json_array_size(samples); i--;) {
        const char *sample = json_string_value(json_object_get(json_array_get(samples, i), "name"));
        if (strncmp(sample, name, length) == 0 && sample[length] == '/')
            json_array_remove(samples, i);
    }
}

/* Google Benchmark times the CPU of the whole sample, eviction included, and of this thread alone. */
static void correct_cpu_times(json_t *samples) {
    for (size_t i = 0; i < json_array_size(samples); i++) {
        json_t *sample = json_array_get(samples, i);
        const char *aggregate = json_string_value(json_object_get(sample, "aggregate_name"));
        double gigabytes = json_number_value(json_object_get(sample, "bytes_per_second")) / 1e9 *
                           json_number_value(json_object_get(sample, "real_time")) / 1e3;
        double milliseconds =
            1e3 * gigabytes * json_number_value(json_object_get(sample, "cpu_seconds_per_gb"));
        if (!aggregate)
            json_object_set_new(sample, "cpu_time", json_real(milliseconds));
    }
}

static json_t *time_rows(timed_subject *rows, size_t count, int repetitions) {
    shim_benchmark *timed = NULL;
    size_t timed_count = 0;
    size_t samples_left = 0;
    for (timed_subject *row = rows; row < rows + count; row++) {
        const workload *work = row->subject->work;
        if (row->outcome != PASS_RIGHT)
            continue;
        *APPEND(timed, timed_count) = (shim_benchmark){row->name, work->bytes, work->expected.records, row};
        row->samples_left = &samples_left;
        samples_left += (size_t)repetitions;
    }
    if (timed_count == 0)
        return checked(json_pack("{s:{},s:[]}", "context", "benchmarks"));
    char *text = checked(shim_run(timed, timed_count, repetitions, take_sample));
    json_error_t failure;
    json_t *document = json_loads(text, 0, &failure);
    if (!document)
        die(STATUS_FAILURE, "Google Benchmark wrote bad JSON: line %d: %s", failure.line, failure.text);
    free(text);
    free(timed);
    return document;
}

/* Cold rows evict the files that warm rows need, so each kind is timed in a run of its own. */
static json_t *time_warm_then_cold(timed_subject *rows, size_t count, int repetitions) {
    size_t warm = 0;
    while (warm < count && !rows[warm].subject->cold)
        warm++;
    if (warm == 0 || warm == count)
        return time_rows(rows, count, repetitions);
    json_t *document = time_rows(rows, warm, repetitions);
    json_t *cold = time_rows(rows + warm, count - warm, repetitions);
    json_array_extend(json_object_get(document, "benchmarks"), json_object_get(cold, "benchmarks"));
    json_decref(cold);
    return document;
}

static void check_still_warm(const timed_subject *rows, size_t count) {
    for (size_t i = 0; i < count && !rows[i].subject->cold; i++) {
        const workload *work = rows[i].subject->work;
        double share = i == 0 || work != rows[i - 1].subject->work ? resident_share(work) : 1;
        if (share >= 0 && share < 0.9)
            die(STATUS_FAILURE,
                "%s: cannot run warm: only %.0f%% stays in memory; use less data, or --cache cold",
                work->name, 100 * share);
    }
}

json_t *harness_run(subject_list *subjects, json_t *dataset_list, harness_settings settings) {
    size_t count = subjects->count;
    timed_subject *rows = checked(calloc(count, sizeof *rows));
    for (size_t i = 0; i < count; i++) {
        subject *next = &subjects->items[i];
        rows[i] = (timed_subject){.subject = next, .name = row_name(next)};
        splitscan_error error;
        show_progress("verifying %zu of %zu", i + 1, count);
        /* Unverified, a first pass still finds what is unavailable, and warms the process. */
        note_outcome(&rows[i], next->pass(next, settings.verify, &error), &error);
    }
    if (settings.verify)
        check_still_warm(rows, count);
    json_t *document = time_warm_then_cold(rows, count, settings.repetitions);
    clear_progress();

    json_t *samples = json_object_get(document, "benchmarks");
    json_t *row_list = json_array();
    for (timed_subject *row = rows; row < rows + count; row++) {
        json_t *entry = checked(json_pack("{s:s,s:s*}", "name", row->name, "problem", row->problem));
        if (row->outcome == PASS_WRONG || row->outcome == PASS_FAILED)
            json_object_set_new(entry, "wrong", json_true());
        if (row->problem)
            remove_samples(samples, row->name);
        json_array_append_new(row_list, entry);
        free(row->name);
        free(row->problem);
    }
    free(rows);
    correct_cpu_times(samples);
    json_t *context = json_object_get(document, "context");
    json_object_del(context, "host_name");
    json_object_set_new(context, "executable", json_string("splitscan-bench"));
    json_object_set_new(
        context, "splitscan",
        checked(json_pack("{s:i,s:o,s:o,s:o}", "format_version", RESULTS_FORMAT_VERSION, "machine",
                          describe_machine(subjects->items[0].work->extents[0].path), "datasets",
                          dataset_list, "rows", row_list)));
    return document;
}
