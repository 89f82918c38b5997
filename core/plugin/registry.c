/* Looking plug-ins up in their tables. */
#include "registry.h"

#include <string.h>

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
    for (size_t i = 0; name_at(table, row_size, i); i++)
        if (strcmp(name_at(table, row_size, i), name) == 0)
            return (const char *)table + i * row_size;
    error_set(error, SPLITSCAN_ERROR_ARGUMENT, "unknown %s '%.200s': the choices are", kind, name);
    for (size_t i = 0; name_at(table, row_size, i); i++)
        error_set(error, error->status, "%s%s %s", error->message, i ? "," : "", name_at(table, row_size, i));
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
    return FIND_ROW(backend_table, "backend", name, error);
}

const source_row *find_source(const char *name, splitscan_error *error) {
    return FIND_ROW(source_table, "source", name, error);
}

const scanner_row *find_scanner(const char *name, splitscan_error *error) {
    return FIND_ROW(scanner_table, "scanner", name, error);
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
