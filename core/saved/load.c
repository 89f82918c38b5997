/* Reading a saved plan. It accepts only lines that fit together, so that no byte is lost or read twice. */
#include "format.h"
#include "plugin/options.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    splitscan_plan *plan;
    splitscan_options options;
    json_t *shared; /* what every line says of the plan */
    json_t *path;   /* these two are of the latest range */
    json_t *file;
    size_t lines_read; /* blank ones too */
    size_t splits_read;
    size_t splits_saved;
} plan_loader;

__attribute__((format(printf, 2, 3))) static bool fail_damaged(splitscan_error *error, const char *format,
                                                               ...) {
    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return FAIL(error, DATA, "the plan is damaged (%s): save it again", cause);
}

static bool unpack(json_t *value, splitscan_error *error, const char *format, ...) {
    json_error_t failure;
    va_list arguments;
    va_start(arguments, format);
    int result = json_vunpack_ex(value, &failure, 0, format, arguments);
    va_end(arguments);
    return result == 0 || fail_damaged(error, "%s", failure.text);
}

static bool is_below(json_int_t number, int64_t bound) {
    return number >= 0 && number < bound;
}

static bool take_shared(plan_loader *loader, json_t *shared, splitscan_error *error) {
    if (loader->shared)
        return json_equal(shared, loader->shared) || fail_damaged(error, "it has lines of different plans");
    loader->shared = json_incref(shared);
    json_int_t splits, files, lines;
    json_t *options;
    json_t *directory = NULL;
    if (!unpack(shared, error, "{s:I,s:I,s:I,s:o,s?o}", "splits", &splits, "files", &files, "lines", &lines,
                "options", &options, "directory", &directory))
        return false;
    if (!is_below(splits, UNBOUNDED) || !is_below(files, UNBOUNDED) || !is_below(lines, splits + 1))
        return fail_damaged(error, "its counts are impossible");
    splitscan_plan *plan = loader->plan;
    plan->split_count = (size_t)splits;
    plan->listed_files = (size_t)files;
    loader->splits_saved = (size_t)lines;
    char *name = directory ? bytes_from_json(directory, NULL, error) : NULL;
    plan->directory = name ? plan_keep_text(plan, name, error) : NULL;
    return !error->status && options_from_json(options, plan, &loader->options, error);
}

static bool get_wide(const json_t *object, const char *key, void *number, splitscan_error *error) {
    const json_t *value = json_object_get(object, key);
    const char *digits = json_string_value(value);
    if (value && (json_string_length(value) != 16 || strspn(digits, "0123456789abcdef") != 16))
        return fail_damaged(error, "%s is not 16 hex digits", key);
    *(uint64_t *)number = value ? strtoull(digits, NULL, 16) : 0;
    return true;
}

static bool get_facts(const json_t *file, saved_facts *facts, splitscan_error *error) {
    facts->extent = json_object_get(file, "hash")          ? HASH_OF_ALL
                    : json_object_get(file, "sample_hash") ? HASH_OF_SAMPLES
                                                           : HASH_OF_NOTHING;
    return get_wide(file, facts->extent == HASH_OF_ALL ? "hash" : "sample_hash", &facts->hash, error) &&
           get_wide(file, "modified", &facts->modified, error) &&
           get_wide(file, "parent_inode", &facts->parent.inode, error) &&
           get_wide(file, "parent_birth", &facts->parent.birth, error);
}

static bool add_file(plan_loader *loader, splitscan_error *error) {
    json_int_t number, length;
    int is_stream = false;
    int is_splittable = true;
    json_t *path = loader->path;
    /* Strict, so that a damaged key cannot turn a check off. */
    json_t *other;
    if (!unpack(loader->file, error, "{s:I,s:I,s?b,s?b,s?o,s?o,s?o,s?o,s?o,s?o!}", "number", &number,
                "length", &length, "stream", &is_stream, "splittable", &is_splittable, "path", &path, "hash",
                &other, "sample_hash", &other, "modified", &other, "parent_inode", &other, "parent_birth",
                &other))
        return false;
    splitscan_plan *plan = loader->plan;
    if (!is_below(number, (int64_t)plan->listed_files) || !is_below(length, UNBOUNDED))
        return fail_damaged(error, "a file's number or length is impossible");
    char *name = bytes_from_json(path, NULL, error);
    if (!name || !plan_add_file(plan, name, &(file_facts){.kind = FILE_SAVED, .length = length}, error))
        return false;
    planned_file *file = &plan->files[plan->file_count - 1];
    if (is_stream || is_standard_input(file->path))
        return FAIL(
            error, DATA,
            "%s is a pipe or has no fixed length, so it cannot be read again: copy it to a file, and plan that",
            file->path);
    file->number = (size_t)number;
    file->directory = plan->directory;
    file->cuts = is_splittable ? CUT_ANYWHERE : CUT_NOWHERE;
    return get_facts(loader->file, &file->saved, error);
}

/* Splits that count lines end before their file's last byte. */
static bool ends_file(const plan_loader *loader, const planned_range *range) {
    int64_t left = loader->plan->files[range->file].facts.length - range->start - range->length;
    return left <= (loader->options.record_length ? 0 : 1);
}

/* Whether the latest range is in its place after the one before. `after_gap`: splits in between were not
 * saved. */
static bool fits_in(const plan_loader *loader, bool is_same_file, bool after_gap) {
    const splitscan_plan *plan = loader->plan;
    const planned_range *range = &plan->ranges[plan->range_count - 1];
    size_t number = plan->files[range->file].number;
    if (plan->range_count == 1)
        return after_gap || (number == 0 && range->start == 0);
    const planned_range *before = range - 1;
    int64_t end = before->start + before->length;
    if (is_same_file)
        return before->length > 0 && (after_gap ? range->start > end : range->start == end);
    size_t next_number = plan->files[before->file].number + 1;
    return after_gap ? number >= next_number
                     : number == next_number && ends_file(loader, before) && range->start == 0;
}

static void replace(json_t **kept, json_t *value) {
    json_decref(*kept);
    *kept = json_incref(value);
}

static bool add_range(plan_loader *loader, json_t *item, size_t split, splitscan_error *error) {
    json_t *path, *file;
    json_int_t start, length;
    if (!unpack(item, error, "{s:o,s:I,s:I,s:o}", "path", &path, "start", &start, "length", &length, "file",
                &file))
        return false;
    splitscan_plan *plan = loader->plan;
    bool is_same_file = json_equal(path, loader->path) && json_equal(file, loader->file);
    bool after_gap = split > (plan->range_count ? plan->ranges[plan->range_count - 1].split + 1 : 0);
    replace(&loader->path, path);
    replace(&loader->file, file);
    if ((!is_same_file || after_gap) && !add_file(loader, error))
        return false;
    const planned_file *added = &plan->files[plan->file_count - 1];
    if (!is_below(start, added->facts.length + 1) || !is_below(length, added->facts.length - start + 1))
        return fail_damaged(error, "a range lies outside its file");
    if (!plan_add_range(plan, plan->file_count - 1, start, length, error))
        return false;
    plan->ranges[plan->range_count - 1].split = split;
    return fits_in(loader, is_same_file, after_gap) ||
           fail_damaged(error, "its ranges overlap or leave a gap");
}

static bool check_format(const json_t *line, splitscan_error *error) {
    json_int_t format = json_integer_value(json_object_get(line, "format"));
    if (format > PLAN_FORMAT)
        return FAIL(error, DATA,
                    "the plan has format %lld, and Splitscan " SPLITSCAN_VERSION
                    " reads up to format %d: use a newer version, or plan again with this one",
                    format, PLAN_FORMAT);
    return format > 0 || FAIL(error, DATA, "this is no saved plan, as it has no format number: plan again");
}

static bool add_split(plan_loader *loader, json_t *line, splitscan_error *error) {
    json_int_t split;
    json_t *ranges, *shared;
    if (!check_format(line, error) ||
        !unpack(line, error, "{s:I,s:o,s:o}", "split", &split, "ranges", &ranges, "plan", &shared) ||
        !take_shared(loader, shared, error))
        return false;
    const splitscan_plan *plan = loader->plan;
    if (!is_below(split, (int64_t)plan->split_count) || json_array_size(ranges) == 0)
        return fail_damaged(error, "split %lld is impossible", split);
    if (plan->range_count && (size_t)split <= plan->ranges[plan->range_count - 1].split)
        return fail_damaged(error, "split %lld is repeated or out of order", split);
    loader->splits_read++;
    for (size_t i = 0; i < json_array_size(ranges); i++)
        if (!add_range(loader, json_array_get(ranges, i), (size_t)split, error))
            return false;
    const planned_range *last = &plan->ranges[plan->range_count - 1];
    return (size_t)split + 1 < plan->split_count ||
           (ends_file(loader, last) && plan->files[last->file].number + 1 == plan->listed_files) ||
           fail_damaged(error, "its last split ends early");
}

static bool add_line(plan_loader *loader, splitscan_record text, splitscan_error *error) {
    json_error_t failure;
    json_t *line = json_loadb(text.data, text.length, JSON_REJECT_DUPLICATES, &failure);
    if (!line && json_error_code(&failure) == json_error_out_of_memory)
        return FAIL_MEMORY(error);
    if (!line)
        return FAIL(
            error, DATA,
            "this is not a line of a saved plan, or it is cut off or damaged (%s): save the plan again",
            failure.text);
    bool is_added = add_split(loader, line, error);
    json_decref(line);
    return is_added;
}

static bool check_complete(const plan_loader *loader, splitscan_error *error) {
    if (loader->splits_read == 0)
        return FAIL(error, DATA, "the plan is empty: it had no splits, or saving it failed");
    return loader->splits_read == loader->splits_saved ||
           FAIL(
               error, DATA,
               "the plan has %zu lines, but was saved with %zu: give all of it, and choose splits by their numbers",
               loader->splits_read, loader->splits_saved);
}

static bool add_lines(plan_loader *loader, splitscan_reader *reader, const char *name,
                      splitscan_error *error) {
    splitscan_iterator lines = splitscan_iterate(reader, error);
    for (splitscan_record line; splitscan_next(&lines, &line);) {
        loader->lines_read++;
        if (line.length == 0 || add_line(loader, line, error))
            continue;
        if (error->status == SPLITSCAN_ERROR_ARGUMENT)
            error_prefix(error, "%s", name);
        else
            error_prefix(error, "%s: line %zu", name, loader->lines_read);
        return false;
    }
    if (error->status)
        return false;
    if (check_complete(loader, error) && plan_decide_cuts(loader->plan, &loader->options, error))
        return true;
    error_prefix(error, "%s", name);
    return false;
}

/* From the path, or else from the text. */
static splitscan_plan *load(const char *path, const char *text, size_t length, splitscan_options *options,
                            splitscan_error *error) {
    plan_loader loader = {0};
    if (!options_take(options, &loader.options, error))
        return NULL;
    splitscan_options plainly = splitscan_default_options();
    plainly.backend = "read+memchr";
    splitscan_reader *reader = splitscan_reader_new(&plainly, error);
    if (!reader)
        return NULL;
    if (path)
        splitscan_start_file(reader, path, 0, SPLITSCAN_TO_END, error);
    else
        splitscan_start_memory(reader, text, length, 0, SPLITSCAN_TO_END, error);
    loader.plan = error->status ? NULL : allocate(1, sizeof *loader.plan, error);
    bool is_loaded = loader.plan && add_lines(&loader, reader, path ? path : "the saved plan", error);
    splitscan_close(reader);
    json_decref(loader.shared);
    json_decref(loader.path);
    json_decref(loader.file);
    if (is_loaded && options)
        *options = loader.options;
    return plan_finish(loader.plan, is_loaded);
}

splitscan_plan *splitscan_plan_load(const char *path, splitscan_options *options, splitscan_error *error) {
    return load(path, NULL, 0, options, error);
}

splitscan_plan *splitscan_plan_parse(const char *text, size_t length, splitscan_options *options,
                                     splitscan_error *error) {
    return load(NULL, text, length, options, error);
}
