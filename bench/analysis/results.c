/* The result format: writing first, then reading. */
#include "analysis/results.h"

#include "analysis/statistics.h"
#include "common/messages.h"
#include "common/text.h"
#include "system/output_file.h"
#include "workload/read_arguments.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FORMAT_VERSION 1
/* The sums use all 64 bits, which JSON's numbers cannot hold. */
#define SUMS_FORMAT "%016" PRIx64 "%016" PRIx64 "%016" PRIx64
#define SUM_DIGITS ((size_t)16)

static json_t *our_facts(const json_t *document) {
    return json_object_get(json_object_get(document, "context"), "splitscan");
}

static const char *text_at(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

json_t *results_document(json_t *timings, json_t *machine) {
    json_t *context = json_object_get(timings, "context");
    json_object_del(context, "host_name");
    json_object_set_new(context, "executable", json_string("splitscan-bench"));
    json_object_set_new(context, "splitscan",
                        checked(json_pack("{s:i,s:o,s:[],s:[]}", "format_version", FORMAT_VERSION, "machine",
                                          machine, "datasets", "rows")));
    return timings;
}

void results_set_origin(json_t *document, const char *label, const char *commit) {
    if (label)
        json_object_set_new(our_facts(document), "label", json_text(label));
    if (commit)
        json_object_set_new(our_facts(document), "commit", json_text(commit));
}

static void list_dataset(json_t *listed, const workload *work, const char *pages) {
    for (size_t i = 0; i < json_array_size(listed); i++)
        if (strcmp(text_at(json_array_get(listed, i), "name"), work->name) == 0)
            return;
    const answer *expected = &work->expected;
    json_t *sums = json_sprintf(SUMS_FORMAT, expected->offset_sum, expected->length_sum, expected->digest);
    char *options = record_options_text(&work->options);
    /* Version 0.1 refuses a dataset without "target". */
    json_array_append_new(
        listed, checked(json_pack("{s:s,s:I,s:I,s:o,s:b,s:b,s:s,s:o,s:s*,s:i}", "name", work->name, "bytes",
                                  (json_int_t)work->bytes, "records", (json_int_t)expected->records, "sums",
                                  sums, "has_cr_lf", work->has_cr_lf, "hostile",
                                  work->data && work->data->kind == DATASET_HOSTILE, "work",
                                  work->hashes_values ? "hash" : "sum", "options", json_text(options),
                                  "pages", pages, "target", 0)));
    free(options);
}

static bool is_sample_of(const json_t *sample, const char *row) {
    const char *name = text_at(sample, "name");
    return strncmp(name, row, strlen(row)) == 0 && name[strlen(row)] == '/';
}

/* Google Benchmark times the CPU of the whole sample, eviction included, and of its own thread alone. Our
 * counter has the true time, in the aggregates too. */
static void correct_cpu_time(json_t *sample, uint64_t bytes) {
    const char *unit = text_at(sample, "aggregate_unit");
    bool is_share = unit && strcmp(unit, "percentage") == 0;
    double cost = json_number_value(json_object_get(sample, "cpu_seconds_per_gb"));
    json_object_set_new(sample, "cpu_time", json_real(is_share ? cost : 1e3 * cost * (double)bytes / 1e9));
}

void results_add_row(json_t *document, const subject *timed, row_notes notes) {
    list_dataset(json_object_get(our_facts(document), "datasets"), timed->work, notes.pages);
    char *name = row_name(id_of_subject(timed));
    json_t *peak = notes.peak_bytes && !notes.problem ? json_integer((json_int_t)notes.peak_bytes) : NULL;
    json_t *row =
        json_pack("{s:s,s:s*,s:o*,s:s*,s:o*}", "name", name, "problem", notes.problem, "wrong",
                  notes.wrong ? json_true() : NULL, "stands_for", notes.stands_for, "peak_bytes", peak);
    json_array_append_new(json_object_get(our_facts(document), "rows"), checked(row));
    json_t *samples = json_object_get(document, "benchmarks");
    for (size_t i = json_array_size(samples); i > 0; i--) {
        json_t *sample = json_array_get(samples, i - 1);
        if (!is_sample_of(sample, name))
            continue;
        if (notes.problem)
            json_array_remove(samples, i - 1);
        else
            correct_cpu_time(sample, timed->work->bytes);
    }
    free(name);
}

static bool is_result_file(const char *path) {
    json_t *document = json_load_file(path, 0, NULL);
    bool is_ours = our_facts(document) != NULL;
    json_decref(document);
    return is_ours;
}

void results_check_path(const char *path) {
    output_spare_foreign(path, is_result_file, "a result file");
    output_check(path);
}

void results_save(const run_results *results, const char *path) {
    output_file file = output_open(path);
    json_dumpf(results->document, file.stream, JSON_COMPACT | JSON_REAL_PRECISION(7));
    fputc('\n', file.stream);
    output_commit(&file);
}

static uint64_t parse_sum(const char *sums, size_t index) {
    char digits[SUM_DIGITS + 1] = {0};
    return strtoull(memcpy(digits, sums + index * SUM_DIGITS, SUM_DIGITS), NULL, 16);
}

static const char *known_pages(const char *pages) {
    static const char *const kinds[] = {"small", "large", "mixed"};
    for (size_t i = 0; pages && i < COUNT_OF(kinds); i++)
        if (strcmp(pages, kinds[i]) == 0)
            return kinds[i];
    return NULL;
}

static const char *read_dataset(run_results *results, json_t *entry) {
    result_dataset *data = APPEND(results->datasets, results->dataset_count);
    json_int_t bytes;
    json_int_t records;
    const char *sums;
    int has_cr_lf;
    int hostile;
    int failure =
        json_unpack(entry, "{s:s,s:I,s:I,s:s,s:b,s:b}", "name", &data->name, "bytes", &bytes, "records",
                    &records, "sums", &sums, "has_cr_lf", &has_cr_lf, "hostile", &hostile);
    if (failure || strchr(data->name, '/') || bytes <= 0 || records < 0 || strlen(sums) != 3 * SUM_DIGITS)
        return "an entry of context.splitscan.datasets is damaged";
    data->bytes = (uint64_t)bytes;
    data->expected = (answer){(uint64_t)records, parse_sum(sums, 0), parse_sum(sums, 1), parse_sum(sums, 2)};
    data->has_cr_lf = has_cr_lf;
    data->hostile = hostile;
    const char *work = text_at(entry, "work");
    data->hashes_values = work && strcmp(work, "hash") == 0;
    data->options = text_at(entry, "options");
    data->pages = known_pages(text_at(entry, "pages"));
    return NULL;
}

const result_dataset *results_dataset(const run_results *results, const char *name) {
    for (size_t i = 0; i < results->dataset_count; i++)
        if (strcmp(results->datasets[i].name, name) == 0)
            return &results->datasets[i];
    return NULL;
}

const result_row *results_row(const run_results *results, subject_id id) {
    for (size_t i = results->row_count; i > 0; i--)
        if (is_same_id(id_of_row(&results->rows[i - 1]), id))
            return &results->rows[i - 1];
    return NULL;
}

const char *machine_fact(const run_results *results, const char *key) {
    const char *fact = text_at(results->machine, key);
    return fact ? fact : "unknown";
}

static result_row *find_or_add_row(run_results *results, subject_id id) {
    result_row *row = (result_row *)results_row(results, id);
    const result_dataset *data = results_dataset(results, id.dataset);
    if (row || !data)
        return row;
    row = APPEND(results->rows, results->row_count);
    *row = (result_row){.name = row_name(id),
                        .dataset = data,
                        .subject = checked(strdup(id.subject)),
                        .role = role_of(id),
                        .cold = id.cold,
                        .interface = id.interface,
                        .threads = id.threads};
    return row;
}

/* NULL for a foreign name. */
static result_row *row_named(run_results *results, const char *name) {
    char *copy = checked(strdup(name));
    subject_id id;
    bool is_ours = parse_row_name(copy, &id);
    result_row *row = is_ours ? find_or_add_row(results, id) : NULL;
    free(copy);
    return row;
}

static const char *read_listed_row(run_results *results, json_t *entry) {
    const char *name;
    const char *problem = NULL;
    int wrong = false;
    int failure = json_unpack(entry, "{s:s,s?s,s?b}", "name", &name, "problem", &problem, "wrong", &wrong);
    result_row *row = failure ? NULL : row_named(results, name);
    if (!row)
        return "an entry of context.splitscan.rows is damaged";
    row->problem = problem;
    row->wrong = wrong;
    row->stands_for = text_at(entry, "stands_for");
    json_int_t peak = json_integer_value(json_object_get(entry, "peak_bytes"));
    row->peak_bytes = (uint64_t)MAX(peak, 0);
    if (wrong && !problem)
        row->problem = "it failed";
    return NULL;
}

static const char *read_sample(run_results *results, json_t *entry) {
    const char *name = text_at(entry, "name");
    const char *type = text_at(entry, "run_type");
    if (!name || !type)
        return "a benchmark has no name or run_type";
    if (strcmp(type, "iteration") != 0)
        return NULL;
    result_row *row = row_named(results, name);
    if (!row)
        return "a benchmark's name is not DATASET/SUBJECT/CACHE/INTERFACE/jTHREADS with a listed dataset";
    double rate;
    double cpu_cost;
    int failure = json_unpack(entry, "{s:F,s:F}", "bytes_per_second", &rate, "cpu_seconds_per_gb", &cpu_cost);
    if (failure || rate < 1e-6 || rate > 1e18)
        return "a benchmark lacks a sound bytes_per_second or cpu_seconds_per_gb";
    size_t count = row->count;
    *APPEND(row->cpu_costs, count) = cpu_cost;
    *APPEND(row->rates, row->count) = rate;
    return NULL;
}

static const char *read_entries(run_results *results, const json_t *array,
                                const char *(*read)(run_results *, json_t *)) {
    const char *problem = NULL;
    for (size_t i = 0; !problem && i < json_array_size(array); i++)
        problem = read(results, json_array_get(array, i));
    return problem;
}

const char *results_read(json_t *document, run_results *results) {
    *results = (run_results){.document = document};
    json_t *ours = our_facts(document);
    json_int_t version = json_integer_value(json_object_get(ours, "format_version"));
    if (version < 1)
        return "not a result file of splitscan-bench: it has no context.splitscan.format_version";
    if (version > FORMAT_VERSION)
        return "its format is newer than this splitscan-bench: upgrade it";
    const json_t *listed = json_object_get(ours, "datasets");
    const json_t *rows = json_object_get(ours, "rows");
    const json_t *samples = json_object_get(document, "benchmarks");
    results->machine = json_object_get(ours, "machine");
    results->commit = text_at(ours, "commit");
    results->date = text_at(json_object_get(document, "context"), "date");
    if (!json_is_object(results->machine) || !json_is_array(listed) || !json_is_array(rows) ||
        !json_is_array(samples))
        return "it lacks the machine, the datasets, the rows or the benchmarks";
    const char *problem = read_entries(results, listed, read_dataset);
    problem = problem ? problem : read_entries(results, rows, read_listed_row);
    problem = problem ? problem : read_entries(results, samples, read_sample);
    for (size_t i = 0; i < results->row_count; i++) {
        result_row *row = &results->rows[i];
        if (row->count)
            row->median = quantile(row->rates, row->count, 0.5);
        else if (!row->problem)
            row->problem = "the file holds no samples of it";
    }
    return problem || results->row_count ? problem : "it holds no rows";
}

run_results results_load(const char *path) {
    json_error_t failure;
    json_t *document = json_load_file(path, 0, &failure);
    if (!document && failure.line < 0)
        die(STATUS_FAILURE, "%s: cannot read: %m", path);
    if (!document)
        die(STATUS_FAILURE, "%s: not valid JSON: line %d: %s", path, failure.line, failure.text);
    run_results results;
    const char *problem = results_read(document, &results);
    if (problem)
        die(STATUS_FAILURE, "%s: %s", path, problem);
    const char *label = text_at(our_facts(document), "label");
    results.label = printable(label ? label : basename(path));
    return results;
}

void results_free(run_results *results) {
    for (size_t i = 0; i < results->row_count; i++) {
        free(results->rows[i].name);
        free(results->rows[i].subject);
        free(results->rows[i].rates);
        free(results->rows[i].cpu_costs);
    }
    free(results->rows);
    free(results->datasets);
    free(results->label);
    json_decref(results->document);
}
