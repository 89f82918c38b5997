#include "analysis/results.h"

#include "analysis/statistics.h"
#include "common/memory.h"
#include "common/messages.h"
#include "common/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The sums use all 64 bits, which JSON's numbers cannot hold. */
#define SUMS_FORMAT "%016" PRIx64 "%016" PRIx64 "%016" PRIx64
#define SUM_DIGITS ((size_t)16)

json_t *describe_dataset(const workload *work, double target) {
    const answer *expected = &work->expected;
    json_t *sums = json_sprintf(SUMS_FORMAT, expected->offset_sum, expected->length_sum, expected->digest);
    return checked(json_pack("{s:s,s:I,s:I,s:o,s:b,s:b,s:f}", "name", work->name, "bytes",
                             (json_int_t)work->bytes, "records", (json_int_t)expected->records, "sums", sums,
                             "has_cr_lf", work->has_cr_lf, "hostile",
                             work->data && work->data->kind == DATASET_HOSTILE, "target", target));
}

static uint64_t parse_sum(const char *sums, size_t index) {
    char digits[SUM_DIGITS + 1] = {0};
    return strtoull(memcpy(digits, sums + index * SUM_DIGITS, SUM_DIGITS), NULL, 16);
}

static bool read_dataset(json_t *entry, result_dataset *data) {
    json_int_t bytes;
    json_int_t records;
    const char *sums;
    int has_cr_lf;
    int hostile;
    if (json_unpack(entry, "{s:s,s:I,s:I,s:s,s:b,s:b,s:F}", "name", &data->name, "bytes", &bytes, "records",
                    &records, "sums", &sums, "has_cr_lf", &has_cr_lf, "hostile", &hostile, "target",
                    &data->target) != 0 ||
        strchr(data->name, '/') || bytes <= 0 || records < 0 || strlen(sums) != 3 * SUM_DIGITS)
        return false;
    data->bytes = (uint64_t)bytes;
    data->expected = (answer){(uint64_t)records, parse_sum(sums, 0), parse_sum(sums, 1), parse_sum(sums, 2)};
    data->has_cr_lf = has_cr_lf;
    data->hostile = hostile;
    return true;
}

const result_dataset *results_dataset(const run_results *results, const char *name) {
    for (size_t i = 0; i < results->dataset_count; i++)
        if (strcmp(results->datasets[i].name, name) == 0)
            return &results->datasets[i];
    return NULL;
}

const result_row *results_row(const run_results *results, const char *name) {
    for (size_t i = results->row_count; i--;)
        if (strcmp(results->rows[i].name, name) == 0)
            return &results->rows[i];
    return NULL;
}

const char *machine_fact(const run_results *results, const char *key) {
    const char *fact = json_string_value(json_object_get(results->machine, key));
    return fact ? fact : "unknown";
}

static bool parse_row_name(const run_results *results, char *name, result_row *row) {
    const char *parts[5];
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (!(parts[i] = strsep(&name, "/")))
            return false;
    uint64_t threads;
    row->dataset = results_dataset(results, parts[0]);
    if (!row->dataset || parts[4][0] != 'j' || !splitscan_parse_size(parts[4] + 1, &threads) ||
        threads == 0 || threads > SPLITSCAN_MAX_THREADS || strlen(parts[3]) >= sizeof row->interface)
        return false;
    row->name = format_text("%s/%s/%s/%s/%s", parts[0], parts[1], parts[2], parts[3], parts[4]);
    row->subject = checked(strdup(parts[1]));
    row->role = strncmp(parts[1], "peer:", 5) == 0      ? ROLE_PEER
                : strncmp(parts[1], "ceiling:", 8) == 0 ? ROLE_CEILING
                                                        : ROLE_BACKEND;
    row->cold = strcmp(parts[2], "cold") == 0;
    snprintf(row->interface, sizeof row->interface, "%s", parts[3]);
    row->threads = (unsigned)threads;
    return true;
}

/* Finds or adds the row. Google Benchmark's own suffixes on the name are ignored. NULL for a foreign name. */
static result_row *row_named(run_results *results, const char *name) {
    result_row row = {0};
    char *copy = checked(strdup(name));
    bool parsed = parse_row_name(results, copy, &row);
    free(copy);
    if (!parsed)
        return NULL;
    result_row *known = (result_row *)results_row(results, row.name);
    if (!known)
        return memcpy(APPEND(results->rows, results->row_count), &row, sizeof row);
    free(row.name);
    free(row.subject);
    return known;
}

static const char *read_listed_row(run_results *results, json_t *entry) {
    const char *name;
    const char *problem = NULL;
    int wrong = false;
    result_row *row;
    if (json_unpack(entry, "{s:s,s?s,s?b}", "name", &name, "problem", &problem, "wrong", &wrong) != 0 ||
        !(row = row_named(results, name)))
        return "an entry of context.splitscan.rows is damaged";
    row->problem = problem;
    row->wrong = wrong;
    if (wrong && !problem)
        row->problem = "it failed";
    return NULL;
}

static const char *read_sample(run_results *results, json_t *entry) {
    const char *name;
    const char *type;
    double rate;
    double cpu_cost;
    if (json_unpack(entry, "{s:s,s:s}", "name", &name, "run_type", &type) != 0)
        return "a benchmark has no name or run_type";
    if (strcmp(type, "iteration") != 0)
        return NULL;
    result_row *row = row_named(results, name);
    if (!row)
        return "a benchmark's name is not DATASET/BACKEND/CACHE/INTERFACE/jTHREADS with a listed dataset";
    if (json_unpack(entry, "{s:F,s:F}", "bytes_per_second", &rate, "cpu_seconds_per_gb", &cpu_cost) != 0 ||
        rate < 1e-6 || rate > 1e18)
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
    json_t *ours = json_object_get(json_object_get(document, "context"), "splitscan");
    json_int_t version = json_integer_value(json_object_get(ours, "format_version"));
    if (version < 1)
        return "not a result file of splitscan-bench: it has no context.splitscan.format_version";
    if (version > RESULTS_FORMAT_VERSION)
        return "its format is newer than this splitscan-bench: upgrade it";
    const json_t *listed = json_object_get(ours, "datasets");
    const json_t *rows = json_object_get(ours, "rows");
    const json_t *samples = json_object_get(document, "benchmarks");
    results->machine = json_object_get(ours, "machine");
    if (!json_is_object(results->machine) || !json_is_array(listed) || !json_is_array(rows) ||
        !json_is_array(samples))
        return "it lacks the machine, the datasets, the rows or the benchmarks";
    for (size_t i = 0; i < json_array_size(listed); i++)
        if (!read_dataset(json_array_get(listed, i), APPEND(results->datasets, results->dataset_count)))
            return "an entry of context.splitscan.datasets is damaged";
    const char *problem = read_entries(results, rows, read_listed_row);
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
    results.label = printable(basename(path));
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
