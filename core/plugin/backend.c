/* Parsing backend strings, such as "uring+avx2,depth=8". */
#include "backend.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_BUFFER (256 * MIB)
#define MAX_DEPTH 256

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
        const backend_row *row = find_backend(name, error);
        if (!row)
            return false;
        backend->automatic = strcmp(name, "auto") == 0;
        source = row->source;
        scanner = row->scanner ? row->scanner : automatic_scanner();
    }
    backend->source = find_source(source, error);
    backend->scanner = backend->source ? find_scanner(scanner, error) : NULL;
    return backend->scanner;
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
    error_prefix(error, "%s '%.300s'", options->backend ? "backend" : "SPLITSCAN_BACKEND", text);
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

bool asked_threads(const splitscan_options *options, unsigned *threads, splitscan_error *error) {
    backend_choice backend;
    if (!backend_choose(options, &backend, error))
        return false;
    if (options->threads > SPLITSCAN_MAX_THREADS)
        return FAIL(error, ARGUMENT, "%u threads: the limit is %d", options->threads, SPLITSCAN_MAX_THREADS);
    *threads = options->threads ? options->threads : backend.threads;
    return true;
}
