/* The options that travel with a plan, so that every machine reads the same records. */
#include "format.h"

#include <string.h>

typedef struct {
    const char *name;
    size_t offset;
    enum {
        OPTION_FLAG,
        OPTION_NUMBER,
        OPTION_BYTE,
        OPTION_TEXT,
        OPTION_DELIMITER
    } type;
} option_row;

#define ROW(name, type)                                                                                      \
    { #name, offsetof(splitscan_options, name), OPTION_##type }

static const option_row rows[] = {
    ROW(delimiter, DELIMITER),
    ROW(max_line_length, NUMBER),
    ROW(codec, TEXT),
    ROW(encoding, TEXT),
    ROW(record_start, TEXT),
    ROW(record_length, NUMBER),
    ROW(csv, FLAG),
    ROW(separator, BYTE),
    ROW(quote, BYTE),
    ROW(escape, BYTE),
    ROW(max_quoted_length, NUMBER),
    ROW(skip, NUMBER),
    ROW(header, FLAG),
};

/* JSON's null where the option is not set. */
static json_t *option_to_json(const splitscan_options *options, const option_row *row) {
    const void *field = (const char *)options + row->offset;
    if (row->type == OPTION_FLAG)
        return *(const bool *)field ? json_true() : json_null();
    if (row->type == OPTION_BYTE)
        return *(const char *)field ? bytes_to_json(field, 1) : json_null();
    if (row->type == OPTION_NUMBER) {
        uint64_t number = *(const uint64_t *)field;
        return number ? json_integer((json_int_t)MIN(number, INT64_MAX)) : json_null();
    }
    const char *text = *(const char *const *)field;
    if (!text)
        return json_null();
    return bytes_to_json(text, row->type == OPTION_DELIMITER ? options->delimiter_length : strlen(text));
}

json_t *options_to_json(const splitscan_options *options) {
    json_t *object = json_object();
    for (const option_row *row = rows; row < rows + COUNT_OF(rows); row++) {
        json_t *value = option_to_json(options, row);
        if (!json_is_null(value) && json_object_set_new(object, row->name, value) != 0) {
            json_decref(object);
            return NULL;
        }
    }
    return object;
}

static bool set_option(const option_row *row, const json_t *value, splitscan_plan *plan,
                       splitscan_options *options, splitscan_error *error) {
    void *field = (char *)options + row->offset;
    if (row->type == OPTION_FLAG) {
        *(bool *)field = true;
        return json_is_true(value) || FAIL(error, DATA, "expected true");
    }
    if (row->type == OPTION_NUMBER) {
        *(uint64_t *)field = (uint64_t)json_integer_value(value);
        return json_integer_value(value) > 0 || FAIL(error, DATA, "expected a number above 0");
    }
    char *text =
        bytes_from_json(value, row->type == OPTION_DELIMITER ? &options->delimiter_length : NULL, error);
    if (!text || !plan_keep_text(plan, text, error))
        return false;
    if (row->type != OPTION_BYTE) {
        *(const char **)field = text;
        return true;
    }
    *(char *)field = *text;
    return strlen(text) == 1 || FAIL(error, DATA, "expected one byte");
}

static bool check_agreement(const option_row *row, const json_t *saved, const splitscan_options *options,
                            splitscan_error *error) {
    json_t *given = option_to_json(options, row);
    if (!given)
        return FAIL_MEMORY(error);
    bool agrees = json_is_null(given) || json_equal(given, saved);
    json_decref(given);
    return agrees || FAIL(error, ARGUMENT,
                          "the plan was saved with %s %s: leave that option out, or plan again with it",
                          saved ? "another value of" : "its own record options, and without", row->name);
}

bool options_from_json(json_t *object, splitscan_plan *plan, splitscan_options *options,
                       splitscan_error *error) {
    size_t known = 0;
    for (const option_row *row = rows; json_object_size(object) && row < rows + COUNT_OF(rows); row++) {
        const json_t *value = json_object_get(object, row->name);
        known += value != NULL;
        if (!check_agreement(row, value, options, error))
            return false;
        if (value && !set_option(row, value, plan, options, error)) {
            error_prefix(error, "the option %s", row->name);
            return false;
        }
    }
    return (json_is_object(object) && known == json_object_size(object)) ||
           FAIL(error, DATA, "the options are not all known");
}
