#include "plugin/options.h"

#include <ctype.h>
#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_BUFFER (256 * MIB)
#define MAX_DEPTH 256

splitscan_options splitscan_default_options(void) {
    return (splitscan_options){.min_split_size = 1, .max_split_size = UINT64_MAX, .block_size = 32 * MIB};
}

splitscan_options options_or_defaults(const splitscan_options *options) {
    return options ? *options : splitscan_default_options();
}

bool splitscan_parse_size(const char *text, uint64_t *size) {
    static const char units[] = "KMGT";
    if (!isdigit((unsigned char)*text))
        return false;
    char *rest;
    errno = 0;
    uint64_t number = strtoull(text, &rest, 10);
    const char *unit = *rest ? strchr(units, toupper((unsigned char)*rest)) : NULL;
    unsigned shift = unit ? 10 * (unsigned)(unit - units + 1) : 0;
    if (errno || rest[unit != NULL] || number > UINT64_MAX >> shift)
        return false;
    *size = number << shift;
    return true;
}

/* Every table's rows start with their name, so one walk serves them all. */
#define NAME_AT(table, index) name_at(table, sizeof(table)[0], index)
#define FIND_ROW(table, kind, name, error) find_row(table, sizeof(table)[0], kind, name, error)

static const char *name_at(const void *table, size_t row_size, size_t index) {
    for (const char *row = table;; row += row_size) {
        const char *name;
        memcpy(&name, row, sizeof name);
        if (!name || index-- == 0)
            return name;
    }
}

static const void *find_row(const void *table, size_t row_size, const char *kind, const char *name,
                            splitscan_error *error) {
    const char *candidate;
    for (size_t i = 0; (candidate = name_at(table, row_size, i)); i++)
        if (strcmp(candidate, name) == 0)
            return (const char *)table + i * row_size;
    error_set(error, SPLITSCAN_ERROR_ARGUMENT, "unknown %s '%.200s': the choices are", kind, name);
    for (size_t i = 0; (candidate = name_at(table, row_size, i)); i++)
        error_set(error, error->status, "%s%s %s", error->message, i ? "," : "", candidate);
    return NULL;
}

const char *splitscan_backend_name(size_t index) {
    return NAME_AT(backend_table, index);
}

const char *splitscan_source_name(size_t index) {
    return NAME_AT(source_table, index);
}

const char *splitscan_scanner_name(size_t index) {
    return NAME_AT(scanner_table, index);
}

static const char *missing_feature(const scanner_row *row) {
    return row->type->missing_feature ? row->type->missing_feature() : NULL;
}

static const char *automatic_scanner(void) {
    const char *best = NULL;
    for (const scanner_row *row = scanner_table; row->name; row++)
        if (row->automatic && row->type && !missing_feature(row))
            best = row->name;
    return best;
}

static bool choose_rows(char *name, backend_choice *backend, splitscan_error *error) {
    const char *scanner = NULL;
    const char *source = name;
    char *plus = strchr(name, '+');
    if (plus) {
        *plus = '\0';
        scanner = plus + 1;
    } else {
        const backend_row *row = FIND_ROW(backend_table, "backend", name, error);
        if (!row)
            return false;
        backend->automatic = strcmp(name, "auto") == 0;
        source = row->source;
        scanner = row->scanner ? row->scanner : automatic_scanner();
    }
    return (backend->source = FIND_ROW(source_table, "source", source, error)) &&
           (backend->scanner = FIND_ROW(scanner_table, "scanner", scanner, error));
}

static bool parse_count(const char *key, const char *text, size_t largest, uint64_t *value,
                        splitscan_error *error) {
    if (text && splitscan_parse_size(text, value) && *value >= 1 && *value <= largest)
        return true;
    return FAIL(error, ARGUMENT, "bad %s '%s': it must be 1 to %zu", key, text ? text : "", largest);
}

static bool apply_setting(char *setting, backend_choice *backend, splitscan_error *error) {
    const char *key = strsep(&setting, "=");
    uint64_t value = 0;
    bool valid;
    if (strcmp(key, "buffer") == 0) {
        valid = parse_count(key, setting, MAX_BUFFER, &value, error);
        backend->settings.buffer = value;
    } else if (strcmp(key, "depth") == 0) {
        valid = parse_count(key, setting, MAX_DEPTH, &value, error);
        backend->settings.depth = (unsigned)value;
    } else if (strcmp(key, "threads") == 0) {
        valid = parse_count(key, setting, SPLITSCAN_MAX_THREADS, &value, error);
        backend->threads = (unsigned)value;
    } else {
        valid = FAIL(error, ARGUMENT, "unknown setting '%s': the choices are buffer, depth, threads", key);
    }
    return valid;
}

static bool check_runnable(const backend_choice *backend, splitscan_error *error) {
    if (!backend->source->type)
        return FAIL(error, UNAVAILABLE, "not built: it needs %s", backend->source->needs);
    if (!backend->scanner->type)
        return FAIL(error, UNAVAILABLE, "not built: it needs %s", backend->scanner->needs);
    const char *feature = missing_feature(backend->scanner);
    return !feature || FAIL(error, UNAVAILABLE, "this CPU lacks %s", feature);
}

static bool parse_backend(const char *text, backend_choice *backend, splitscan_error *error) {
    char copy[256];
    if (snprintf(copy, sizeof copy, "%s", text) >= (int)sizeof copy)
        return FAIL(error, ARGUMENT, "longer than %zu characters", sizeof copy - 1);
    char *rest = copy;
    if (!choose_rows(strsep(&rest, ","), backend, error))
        return false;
    while (rest)
        if (!apply_setting(strsep(&rest, ","), backend, error))
            return false;
    return check_runnable(backend, error);
}

bool backend_choose(const splitscan_options *options, backend_choice *backend, splitscan_error *error) {
    *backend = (backend_choice){0};
    const char *text = options->backend ? options->backend : getenv("SPLITSCAN_BACKEND");
    if (!options->backend && (!text || !*text))
        text = "auto";
    if (parse_backend(text, backend, error))
        return true;
    error_set(error, error->status, "%s '%.300s': %s", options->backend ? "backend" : "SPLITSCAN_BACKEND",
              text, error->message);
    return false;
}

source_settings backend_settings(const backend_choice *backend, const source_type *source) {
    source_settings settings = source->defaults;
    if (backend->settings.buffer)
        settings.buffer = backend->settings.buffer;
    if (backend->settings.depth && settings.depth)
        settings.depth = backend->settings.depth;
    return settings;
}

static unsigned usable_cpus(void) {
    cpu_set_t cpus[8];
    int count = sched_getaffinity(0, sizeof cpus, cpus) == 0 ? CPU_COUNT_S(sizeof cpus, cpus) : 1;
    return (unsigned)MIN(count, SPLITSCAN_MAX_THREADS);
}

bool job_thread_count(const splitscan_options *options, unsigned *threads, splitscan_error *error) {
    backend_choice backend;
    if (!backend_choose(options, &backend, error))
        return false;
    if (options->threads > SPLITSCAN_MAX_THREADS)
        return FAIL(error, ARGUMENT, "%u threads: the limit is %d", options->threads, SPLITSCAN_MAX_THREADS);
    *threads = options->threads ? options->threads : backend.threads;
    if (!*threads)
        *threads = usable_cpus();
    return true;
}

bool codec_choose(const splitscan_options *options, codec_choice *codec, splitscan_error *error) {
    *codec = (codec_choice){.by_suffix = !options->codec};
    if (codec->by_suffix || strcmp(options->codec, "none") == 0)
        return true;
    codec->row = FIND_ROW(codec_table, "codec", options->codec, error);
    return codec->row || FAIL(error, ARGUMENT, "%s, none", error->message);
}

const codec_row *codec_of(const codec_choice *codec, const char *path) {
    if (!codec->by_suffix)
        return codec->row;
    const char *suffix = strrchr(path, '.');
    for (const codec_row *row = codec_table; suffix && row->name; row++)
        if (strcasecmp(suffix, row->suffix) == 0)
            return row;
    return NULL;
}

const char *splitscan_codec_for(const char *path, bool *splittable) {
    const codec_row *row = codec_of(&(codec_choice){.by_suffix = true}, path);
    if (splittable)
        *splittable = !row || row->splittable;
    return row ? row->name : NULL;
}
