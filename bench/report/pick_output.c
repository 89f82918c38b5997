/* Prints pick's advice, and the figures behind it. */
#include "report/pick_output.h"

#include "analysis/advice.h"
#include "common/text.h"
#include "report/texts.h"
#include "system/for_each.h"
#include "workload/solve.h"

#include <math.h>

#define FORMAT_KEY "splitscan_pick"
#define FORMAT_VERSION 1

/* Bytes of text in a second. */
static interval speed_of(const candidate *one) {
    interval cost = typical_value(one->costs.wall, one->costs.count, LEAD_CONFIDENCE);
    return (interval){1e9 / cost.estimate, 1e9 / cost.high, 1e9 / cost.low};
}

static double cpu_cost_of(const candidate *one) {
    return quantile(one->costs.cpu, one->costs.count, 0.5);
}

static double records_per_second(const tuner *tuning) {
    const workload *work = &tuning->sample.work;
    return speed_of(tuning->choice).estimate * (double)work->expected.records / (double)work->bytes;
}

/* NaN if it was not timed. */
static double speed_of_codec(const tuner *tuning, const char *codec) {
    for (size_t i = 0; i < tuning->codec_count; i++)
        if (tuning->codec_speeds[i].codec == codec)
            return tuning->codec_speeds[i].bytes_per_second;
    return NAN;
}

/* The choice's backend on the fewest threads above these, or NULL. */
static const candidate *with_more_threads(const tuner *tuning, unsigned threads) {
    const candidate *next = NULL;
    FOR_EACH_CANDIDATE (one, &tuning->candidates)
        if (is_like_choice(tuning, one) && one->threads > threads && (!next || one->threads < next->threads))
            next = one;
    return next;
}

static size_t count_timed(const tuner *tuning) {
    size_t timed = 0;
    FOR_EACH_CANDIDATE (one, &tuning->candidates)
        timed += one->trial_cost > 0;
    return timed;
}

static size_t count_cut(const input_sample *sample) {
    size_t cut = 0;
    FOR_EACH (piece, sample->files, sample->count)
        cut += !piece->file->is_left_out && piece->length < piece->file->length;
    return cut;
}

/* Each reason once. */
static text_list reasons_unavailable(const candidate_list *list) {
    text_list reasons = {0};
    for (size_t i = 0; i < list->unavailable.count; i++)
        kept_once(&reasons, list->unavailable.items[i]);
    FOR_EACH_CANDIDATE (one, list)
        if (one->problem && !one->is_wrong)
            kept_once(&reasons, one->problem);
    return reasons;
}

static const char *files_text(size_t count) {
    return TEXT("%zu file%s", count, count == 1 ? "" : "s");
}

static void print_advice(const tuner *tuning) {
    const candidate *usual = tuning->candidates.items;
    const char *better = tuning->settings.by_cpu_time ? "uses less CPU time" : "is faster";
    interval lead = tuning->lead;
    const char *lead_text =
        TEXT(tuning->settings.by_cpu_time
                 ? "did %.2f times the default's work in a CPU second (95%% interval %.2f to %.2f)"
                 : "was %.2f times as fast as the default (95%% interval %.2f to %.2f)",
             lead.estimate, lead.low, lead.high);
    if (tuning->choice == usual)
        printf("Keep the default backend, %s. The timings do not show that another %s by over %.0f%%.\n",
               usual->name, better, 100 * (SMALLEST_USEFUL_LEAD - 1));
    else
        printf("Set SPLITSCAN_BACKEND=%s for these files.\n", tuning->choice->name);
    if (tuning->challenger == tuning->choice)
        printf("It %s.\n", lead_text);
    else if (tuning->challenger)
        printf("The best of the others, %s, %s.\n", tuning->challenger->name, lead_text);
}

static void print_speed(const tuner *tuning) {
    interval speed = speed_of(tuning->choice);
    printf("%s read %.3g GB/s of text (95%% interval %.3g to %.3g), or %.3g million records a second.\n",
           tuning->choice->name, speed.estimate / 1e9, speed.low / 1e9, speed.high / 1e9,
           records_per_second(tuning) / 1e6);
    printf("Its keys and values matched those of the plainest backend, " PLAINEST_BACKEND ".\n");
}

static void print_thread_counts(const tuner *tuning) {
    printf("\n  %-12s %8s %9s\n", "threads", "GB/s", "CPU s/GB");
    for (const candidate *one = with_more_threads(tuning, 0); one;
         one = with_more_threads(tuning, one->threads))
        printf("  %-12u %8.3f %9.3f\n", one->threads, speed_of(one).estimate / 1e9, cpu_cost_of(one));
}

static void print_codecs(const tuner *tuning) {
    const input_sample *sample = &tuning->sample;
    const input_files *input = sample->input;
    double input_bytes = (double)input_totals(input, NULL).bytes;
    double sample_bytes = (double)sample_totals(sample, NULL).bytes;
    printf("\n  %-12s %8s %9s %9s %10s\n", "codec", "GB/s", "files", "of input", "of sample");
    for (size_t i = 0; i < input->codecs.count; i++) {
        const char *codec = input->codecs.items[i];
        file_totals totals = input_totals(input, codec);
        double speed = speed_of_codec(tuning, codec);
        if (totals.files)
            printf("  %-12s %8s %9zu %8.1f%% %9.1f%%\n", codec,
                   isnan(speed) ? "n/a" : TEXT("%.3f", speed / 1e9), totals.files,
                   100 * (double)totals.bytes / input_bytes,
                   100 * (double)sample_totals(sample, codec).bytes / sample_bytes);
    }
    putchar('\n');
}

static void print_sample(const input_sample *sample) {
    file_totals all = input_totals(sample->input, NULL);
    file_totals drawn = sample_totals(sample, NULL);
    size_t left_out = sample->input->left_out.count;
    if (left_out)
        printf("The figures leave out %zu path%s that could not be used.\n", left_out,
               left_out == 1 ? "" : "s");
    if (drawn.bytes == all.bytes)
        printf("Each pass read the whole input: %s in %s.\n", size_text(all.bytes), files_text(all.files));
    else
        printf("Each pass read a sample: %s of %s, from %zu of %s.\n", size_text(drawn.bytes),
               size_text(all.bytes), drawn.files, files_text(all.files));
    if (count_cut(sample))
        printf("The sample holds only the start of %s.\n", files_text(count_cut(sample)));
    if (all.examined < all.files)
        printf("The codec of %s outside the sample was guessed from the name.\n",
               files_text(all.files - all.examined));
}

void print_pick(pick_outcome outcome) {
    const tuner *tuning = outcome.tuning;
    print_advice(tuning);
    printf("To try it: %s\n", kept(printable(outcome.command)));
    print_speed(tuning);
    print_thread_counts(tuning);
    print_codecs(tuning);
    print_sample(&tuning->sample);
    printf("The cache was %s, because %s.\n", tuning->settings.cold ? "cold" : "warm",
           kept(printable(outcome.cache_reason)));
    printf("%zu of %zu candidates were timed, in %.1f s%s.\n", count_timed(tuning), tuning->candidates.count,
           outcome.seconds, tuning->settings.hashes_values ? ", with every value hashed" : "");
    text_list reasons = reasons_unavailable(&tuning->candidates);
    for (size_t i = 0; i < reasons.count; i++)
        printf("Not timed: %s.\n", kept(printable(reasons.items[i])));
    free_texts(&reasons);
    free_kept_texts();
}

/* JSON has no infinity. */
static json_t *json_figure(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

static json_t *json_interval(interval value) {
    return json_pack("{s:o,s:o,s:o}", "estimate", json_figure(value.estimate), "low", json_figure(value.low),
                     "high", json_figure(value.high));
}

static json_t *json_texts(const text_list *texts) {
    json_t *array = json_array();
    for (size_t i = 0; i < texts->count; i++)
        json_array_append_new(array, json_text(texts->items[i]));
    return array;
}

static json_t *json_totals(file_totals totals) {
    return json_pack("{s:I,s:I}", "files", (json_int_t)totals.files, "bytes", (json_int_t)totals.bytes);
}

static json_t *json_thread_counts(const tuner *tuning) {
    json_t *array = json_array();
    for (const candidate *one = with_more_threads(tuning, 0); one;
         one = with_more_threads(tuning, one->threads))
        json_array_append_new(array, json_pack("{s:i,s:o,s:o}", "threads", (int)one->threads,
                                               "bytes_per_second", json_interval(speed_of(one)),
                                               "cpu_seconds_per_gb", json_figure(cpu_cost_of(one))));
    return array;
}

static json_t *json_codecs(const tuner *tuning) {
    const input_files *input = tuning->sample.input;
    json_t *array = json_array();
    for (size_t i = 0; i < input->codecs.count; i++) {
        const char *codec = input->codecs.items[i];
        file_totals totals = input_totals(input, codec);
        double speed = speed_of_codec(tuning, codec);
        if (totals.files)
            json_array_append_new(array, json_pack("{s:o,s:o,s:o,s:o}", "codec", json_text(codec),
                                                   "bytes_per_second", json_figure(speed), "input",
                                                   json_totals(totals), "sample",
                                                   json_totals(sample_totals(&tuning->sample, codec))));
    }
    return array;
}

static json_t *json_sample(const input_sample *sample) {
    json_t *array = json_array();
    FOR_EACH (piece, sample->files, sample->count)
        if (!piece->file->is_left_out)
            json_array_append_new(array, json_pack("{s:o,s:I,s:I}", "path", json_text(piece->file->path),
                                                   "bytes", (json_int_t)piece->length, "file_bytes",
                                                   (json_int_t)piece->file->length));
    return array;
}

static json_t *json_wrong(const candidate_list *list) {
    json_t *object = json_object();
    FOR_EACH_CANDIDATE (one, list)
        if (one->is_wrong)
            json_object_set_new(object, one->name, json_text(one->problem));
    return object;
}

json_t *pick_json(pick_outcome outcome) {
    const tuner *tuning = outcome.tuning;
    const tuner_settings *settings = &tuning->settings;
    text_list unavailable = reasons_unavailable(&tuning->candidates);
    const struct {
        const char *key;
        json_t *value;
    } fields[] = {
        {FORMAT_KEY, json_integer(FORMAT_VERSION)},
        {"backend", json_string(tuning->choice->name)},
        {"command", json_text(outcome.command)},
        {"is_default", json_boolean(tuning->choice == tuning->candidates.items)},
        {"best_other", tuning->challenger ? json_string(tuning->challenger->name) : json_null()},
        {"lead", tuning->challenger ? json_interval(tuning->lead) : json_null()},
        {"bytes_per_second", json_interval(speed_of(tuning->choice))},
        {"records_per_second", json_figure(records_per_second(tuning))},
        {"minimise", json_string(settings->by_cpu_time ? "cpu" : "wall")},
        {"work", json_string(settings->hashes_values ? "hash" : "sum")},
        {"cache", json_string(settings->cold ? "cold" : "warm")},
        {"cache_reason", json_text(outcome.cache_reason)},
        {"threads", json_thread_counts(tuning)},
        {"codecs", json_codecs(tuning)},
        {"input", json_totals(input_totals(tuning->sample.input, NULL))},
        {"sample", json_sample(&tuning->sample)},
        {"left_out", json_texts(&tuning->sample.input->left_out)},
        {"candidates", json_integer((json_int_t)tuning->candidates.count)},
        {"timed", json_integer((json_int_t)count_timed(tuning))},
        {"unavailable", json_texts(&unavailable)},
        {"wrong", json_wrong(&tuning->candidates)},
        {"seconds", json_real(outcome.seconds)},
    };
    json_t *document = checked(json_object());
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        json_object_set_new(document, fields[i].key, checked(fields[i].value));
    free_texts(&unavailable);
    return document;
}

bool is_pick_file(const char *path) {
    json_t *document = json_load_file(path, 0, NULL);
    bool is_ours = json_object_get(document, FORMAT_KEY) != NULL;
    json_decref(document);
    return is_ours;
}
