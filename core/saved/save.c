/* Writing a plan as lines of JSON. */
#include "format.h"
#include "plugin/options.h"
#include "read/planned_input.h"
#include "read/saved_file.h"
#include "support/escape.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const splitscan_plan *plan;
    json_t *shared; /* what every line says of the plan */
    json_t *path;   /* these two are of the latest range's file */
    json_t *file;
    buffer line;
} plan_writer;

static bool describe(planned_file *file, size_t files, saved_facts *facts, splitscan_error *error) {
    *facts = file->saved;
    if (file->facts.kind != FILE_REGULAR)
        return true;
    facts->modified = file->facts.modified;
    /* Whoever reads the plan may have the right that is missing here. */
    if (eaccess(file->path, R_OK) != 0 && errno == EACCES)
        return true;
    byte_input input = {0};
    bool is_described =
        open_as_planned(&input, file, error) && saved_file_describe(&input, file->path, files, facts, error);
    input_close(&input);
    if (!is_described)
        error_prefix(error, "%s", file->path);
    return is_described;
}

/* As a string, since many readers of JSON round numbers of over 53 bits. Zero is left out. */
static bool set_wide(json_t *object, const char *key, uint64_t number) {
    return !number || json_object_set_new(object, key, json_sprintf("%016" PRIx64, number)) == 0;
}

static bool set_facts(json_t *object, const saved_facts *facts) {
    if (facts->extent == HASH_OF_ALL)
        return set_wide(object, "hash", facts->hash);
    return set_wide(object, "sample_hash", facts->hash) &&
           set_wide(object, "modified", (uint64_t)facts->modified) &&
           set_wide(object, "parent_inode", facts->parent.inode) &&
           set_wide(object, "parent_birth", (uint64_t)facts->parent.birth);
}

/* A path that is not UTF-8 is shown with escapes, and its file has the true bytes. */
static bool set_path(plan_writer *writer, const char *path) {
    size_t length = strlen(path);
    writer->path = bytes_to_json(path, length);
    if (!json_is_object(writer->path))
        return writer->path;
    bool is_set = json_object_set_new(writer->file, "path", writer->path) == 0;
    char *shown = is_set ? malloc(ESCAPED_SIZE(length)) : NULL;
    writer->path = shown ? json_string(escape_bytes(shown, ESCAPED_SIZE(length), path, length,
                                                    ESCAPE_CONTROLS_AND_HIGH_BYTES))
                         : NULL;
    free(shown);
    return writer->path;
}

static bool enter_file(plan_writer *writer, planned_file *file, splitscan_error *error) {
    saved_facts facts;
    if (!describe(file, writer->plan->listed_files, &facts, error))
        return false;
    bool is_stream =
        file->facts.kind == FILE_PIPE || (file->facts.kind == FILE_UNSIZED && !is_truly_empty(file->path));
    json_decref(writer->path);
    json_decref(writer->file);
    writer->path = NULL;
    writer->file = json_pack("{s:I,s:I,s:o*,s:o*}", "number", (json_int_t)file->number, "length",
                             (json_int_t)file->facts.length, "stream", is_stream ? json_true() : NULL,
                             "splittable", file->cuts == CUT_NOWHERE ? json_false() : NULL);
    return (set_path(writer, file->path) && set_facts(writer->file, &facts)) || FAIL_MEMORY(error);
}

static bool add_range(plan_writer *writer, const planned_range *range, json_t *ranges,
                      splitscan_error *error) {
    bool is_new_file = range == writer->plan->ranges || range->file != range[-1].file;
    if (is_new_file && !enter_file(writer, &writer->plan->files[range->file], error))
        return false;
    json_t *item = json_pack("{s:O,s:I,s:I,s:O}", "path", writer->path, "start", (json_int_t)range->start,
                             "length", (json_int_t)range->length, "file", writer->file);
    return json_array_append_new(ranges, item) == 0 || FAIL_MEMORY(error);
}

/* Returns the length of the line, with its LF, or 0. */
static size_t print_line(plan_writer *writer, const json_t *line, splitscan_error *error) {
    for (;;) {
        size_t length = json_dumpb(line, (char *)writer->line.data, writer->line.capacity, JSON_COMPACT);
        if (length == 0)
            return FAIL_MEMORY(error);
        if (length < writer->line.capacity) {
            writer->line.data[length] = '\n';
            return length + 1;
        }
        if (!buffer_reserve(&writer->line, length + 1, error))
            return 0;
    }
}

static size_t print_split(plan_writer *writer, size_t split, splitscan_error *error) {
    const splitscan_plan *plan = writer->plan;
    json_t *line = json_pack("{s:I,s:[],s:i,s:O}", "split", (json_int_t)split, "ranges", "format",
                             PLAN_FORMAT, "plan", writer->shared);
    bool is_filled = line || FAIL_MEMORY(error);
    for (size_t i = plan_first_range(plan, split), end = plan_first_range(plan, split + 1);
         is_filled && i < end; i++)
        is_filled = add_range(writer, &plan->ranges[i], json_object_get(line, "ranges"), error);
    size_t length = is_filled ? print_line(writer, line, error) : 0;
    json_decref(line);
    return length;
}

static bool has_relative_path(const splitscan_plan *plan) {
    for (size_t i = 0; i < plan->file_count; i++)
        if (plan->files[i].path[0] != '/' && plan->files[i].facts.kind != FILE_PIPE)
            return true;
    return false;
}

static bool set_directory(plan_writer *writer, splitscan_error *error) {
    if (!has_relative_path(writer->plan))
        return true;
    char *directory = writer->plan->directory ? strdup(writer->plan->directory) : getcwd(NULL, 0);
    if (!directory)
        return FAIL_ERRNO(error, errno, "cannot find the working directory");
    json_t *value = bytes_to_json(directory, strlen(directory));
    free(directory);
    return json_object_set_new(writer->shared, "directory", value) == 0 || FAIL_MEMORY(error);
}

splitscan_status splitscan_plan_save(const splitscan_plan *plan, const splitscan_options *options,
                                     bool (*write)(void *context, const char *line, size_t length),
                                     void *context, splitscan_error *error) {
    splitscan_options chosen;
    if (!options_take(options, &chosen, error))
        return error->status;
    plan_writer writer = {.plan = plan};
    writer.shared = json_pack("{s:I,s:I,s:I,s:o}", "splits", (json_int_t)plan->split_count, "files",
                              (json_int_t)plan->listed_files, "lines", (json_int_t)plan->held_splits,
                              "options", options_to_json(&chosen));
    bool goes_on = writer.shared ? set_directory(&writer, error) : FAIL_MEMORY(error);
    for (size_t split = 0; goes_on && (split = splitscan_plan_next_split(plan, split)) < plan->split_count;
         split++) {
        size_t length = print_split(&writer, split, error);
        goes_on = length && write(context, (const char *)writer.line.data, length);
    }
    if (!goes_on && !error->status)
        error_set(error, SPLITSCAN_CANCELLED, "saving the plan was cancelled");
    json_decref(writer.shared);
    json_decref(writer.path);
    json_decref(writer.file);
    free(writer.line.data);
    return error->status;
}
