/* Plans from names of files, directories and globs. */
#include "globs.h"
#include "plan.h"
#include "plugin/options.h"
#include "support/array.h"
#include "walk.h"

#include <errno.h>

/* Room in a message for "; and N more missing inputs", and for the cause of the last. */
#define MESSAGE_RESERVE 200

/* What became of one of the caller's names. */
typedef struct {
    size_t end; /* its entries are those from the previous name's end up to this one */
    bool has_failed;
    const char *absence; /* why it does not exist, if it does not */
} named_input;

static bool add_input(listed_entry *inputs, const char *name, const splitscan_options *options,
                      named_input *input, splitscan_error *error) {
    file_facts facts = {.kind = FILE_PIPE};
    int failure = is_standard_input(name) ? 0 : file_examine(name, &facts);
    bool is_missing = failure == ENOENT || failure == ENOTDIR;
    if (is_dangling_link(name, failure)) {
        input->absence = "a dangling symbolic link";
        return true;
    }
    if ((is_missing || failure == ENAMETOOLONG) && has_glob_characters(name)) {
        size_t before = inputs->child_count;
        bool fine = glob_add_matches(inputs, name, options, &input->has_failed, error);
        input->absence =
            inputs->child_count == before && !input->has_failed ? "the pattern matches no files" : NULL;
        return fine;
    }
    if (is_missing) {
        input->absence = "No such file or directory";
        return true;
    }
    listed_entry *entry = entry_add_child(inputs, strdup(name), error);
    if (entry)
        *entry = (listed_entry){entry->path, facts, failure, .is_named = true, .parent = inputs};
    return entry;
}

/* Names them all in one message, or one by one to a caller who goes on. */
static bool report_absences(const char *const *names, const named_input *inputs, size_t count,
                            const splitscan_options *options, splitscan_error *error) {
    size_t unlisted = 0;
    for (size_t i = 0; i < count; i++) {
        if (!inputs[i].absence)
            continue;
        if (error->status &&
            strlen(error->message) + strlen(names[i]) > sizeof error->message - MESSAGE_RESERVE) {
            unlisted++;
            continue;
        }
        (void)FAIL(error, IO, "%s%s%s: %s", error->message, error->status ? "; " : "",
                   *names[i] ? names[i] : "''", inputs[i].absence);
        error->system_error = ENOENT;
        if (options->on_failure && !listing_goes_on(options, error))
            return false;
    }
    if (unlisted) {
        (void)FAIL(error, IO, "%s; and %zu more missing inputs", error->message, unlisted);
        error->system_error = ENOENT;
    }
    return error->status == SPLITSCAN_OK;
}

/* Moves the files at and below the entry into the plan. */
static bool add_files(listed_entry *entry, splitscan_plan *plan, bool *has_failed, splitscan_error *error) {
    *has_failed |= entry->has_failed;
    if (entry->is_left_out)
        return true;
    if (entry->facts.kind != FILE_DIRECTORY) {
        char *path = entry->path;
        entry->path = NULL;
        return plan_add_file(plan, path, &entry->facts, error);
    }
    for (size_t i = 0; i < entry->child_count; i++)
        if (!add_files(&entry->children[i], plan, has_failed, error))
            return false;
    return true;
}

static bool note_empty_input(splitscan_plan *plan, const char *name, splitscan_error *error) {
    char **item = ARRAY_APPEND(plan->empty_inputs, plan->empty_input_count);
    if (item)
        *item = strdup(name);
    return (item && *item) || FAIL_MEMORY(error);
}

static bool fill_plan(splitscan_plan *plan, listed_entry *tree, const char *const *names, named_input *inputs,
                      size_t count, splitscan_error *error) {
    for (size_t i = 0, entry = 0; i < count; i++) {
        size_t files_before = plan->file_count;
        for (; entry < inputs[i].end; entry++)
            if (!add_files(&tree->children[entry], plan, &inputs[i].has_failed, error))
                return false;
        bool is_empty = plan->file_count == files_before && !inputs[i].has_failed && !inputs[i].absence;
        if (is_empty && !note_empty_input(plan, names[i], error))
            return false;
    }
    return true;
}

splitscan_plan *splitscan_plan_paths(const char *const *paths, size_t count, const splitscan_options *options,
                                     splitscan_error *error) {
    splitscan_options chosen;
    if (!options_take(options, &chosen, error))
        return NULL;
    splitscan_plan *plan = allocate(1, sizeof *plan, error);
    named_input *inputs = plan ? allocate(count, sizeof *inputs, error) : NULL;
    listed_entry tree = {0};
    bool fine = inputs;
    for (size_t i = 0; fine && i < count; i++) {
        fine = add_input(&tree, paths[i], &chosen, &inputs[i], error);
        inputs[i].end = tree.child_count;
    }
    fine = fine && report_absences(paths, inputs, count, &chosen, error) && walk(&tree, &chosen, error) &&
           fill_plan(plan, &tree, paths, inputs, count, error);
    entry_free_children(&tree);
    free(inputs);
    return plan_finish(plan, fine && plan_cut(plan, &chosen, error));
}
