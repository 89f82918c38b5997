/* Looking plug-ins up in their tables. */
#include "registry.h"

#include <string.h>

/* Every table's rows start with their name, so one walk serves them all. */
#define NAME_AT(table, index) name_at(table, sizeof(table)[0], index)
#define FIND_ROW(table, kind, choice, name, error)                                                           \
    find_row(table, sizeof(table)[0], kind, choice, name, error)

static const char *name_at(const void *table, size_t row_size, size_t index) {
    for (const char *row = table;; row += row_size, index--) {
        const char *name;
        memcpy(&name, row, sizeof name);
        if (!name || index == 0)
            return name;
    }
}

static const void *find_row(const void *table, size_t row_size, const char *kind,
                            const char *(*choice)(size_t), const char *name, splitscan_error *error) {
    for (size_t i = 0; name_at(table, row_size, i); i++)
        if (strcmp(name_at(table, row_size, i), name) == 0)
            return (const char *)table + i * row_size;
    error_set(error, SPLITSCAN_ERROR_ARGUMENT, "unknown %s '%.200s': the choices are", kind, name);
    for (size_t i = 0; choice(i); i++)
        error_set(error, error->status, "%s%s %s", error->message, i ? "," : "", choice(i));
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

const backend_row *find_backend(const char *name, splitscan_error *error) {
    return FIND_ROW(backend_table, "backend", splitscan_backend_name, name, error);
}

const source_row *find_source(const char *name, splitscan_error *error) {
    return FIND_ROW(source_table, "source", splitscan_source_name, name, error);
}

const scanner_row *find_scanner(const char *name, splitscan_error *error) {
    return FIND_ROW(scanner_table, "scanner", splitscan_scanner_name, name, error);
}

const char *splitscan_codec_name(size_t index) {
    size_t names = 0;
    for (const codec_row *row = codec_table; row->name; row++) {
        names += row == codec_table || strcmp(row->name, row[-1].name) != 0;
        if (names > index)
            return row->name;
    }
    return NULL;
}

bool codec_choose(const splitscan_options *options, codec_choice *codec, splitscan_error *error) {
    *codec = (codec_choice){.is_none = options->codec && strcmp(options->codec, "none") == 0};
    if (!options->codec || codec->is_none)
        return true;
    codec->named = FIND_ROW(codec_table, "codec", splitscan_codec_name, options->codec, error);
    return codec->named || FAIL(error, ARGUMENT, "%s, none", error->message);
}

bool has_suffix(const char *path, size_t length, const char *suffix) {
    size_t suffix_length = suffix ? strlen(suffix) : 0;
    return suffix && length >= suffix_length &&
           strncasecmp(path + length - suffix_length, suffix, suffix_length) == 0;
}

const codec_row *codec_with_suffix(const char *path, size_t length) {
    for (const codec_row *row = codec_table; row->name; row++)
        if (has_suffix(path, length, row->suffix))
            return row;
    return NULL;
}

const codec_row *codec_by_name(const codec_choice *codec, const char *path) {
    return codec->is_none || codec->named ? codec->named : codec_with_suffix(path, strlen(path));
}

const char *splitscan_codec_for(const char *path, bool *splittable) {
    const codec_row *row = codec_with_suffix(path, strlen(path));
    if (splittable)
        *splittable = !row || row->splittable;
    return row ? row->name : NULL;
}
