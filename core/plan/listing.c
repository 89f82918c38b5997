/* Plans from names: files, directories, globs and comma-separated lists of them. */
#include "plan/walk.h"
#include "plugin/options.h"

#include <dirent.h>
#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define MAX_GLOB_LENGTH 4096
#define MAX_GLOB_ALTERNATIVES 10000

/* glob() reads directories through these, so that no wildcard matches a hidden name at any level. */
static void *open_directory(const char *path) {
    return opendir(path);
}

static struct dirent *read_visible(void *directory) {
    struct dirent *entry;
    while ((entry = readdir(directory)) && is_hidden(entry->d_name))
        ;
    return entry;
}

static void close_directory(void *directory) {
    closedir(directory);
}

static _Thread_local splitscan_error *glob_error; /* glob() passes no context to its error callback */

static int stop_unless_missing(const char *path, int number) {
    if (number == ENOENT || number == ENOTDIR)
        return 0;
    error_set_errno(glob_error, number, "%s: cannot list", path);
    return 1;
}

/* How many patterns the braces expand to, up to just past the limit. Stops at the end of a group. */
static size_t count_alternatives(const char **pattern, bool in_group) {
    size_t finished = 0;
    size_t current = 1;
    while (**pattern) {
        char next = *(*pattern)++;
        if (next == '\\' && **pattern) {
            ++*pattern;
        } else if (next == '{') {
            size_t inner = count_alternatives(pattern, true);
            current = MIN(current * inner, MAX_GLOB_ALTERNATIVES + 1);
        } else if (in_group && next == ',') {
            finished += current;
            current = 1;
        } else if (in_group && next == '}') {
            break;
        }
    }
    return finished + current;
}

static bool check_glob_size(const char *pattern, splitscan_error *error) {
    const char *rest = pattern;
    if (strlen(pattern) <= MAX_GLOB_LENGTH && count_alternatives(&rest, false) <= MAX_GLOB_ALTERNATIVES)
        return true;
    return FAIL(error, LIMIT, "%.300s: a glob is limited to %d characters and %d alternatives", pattern,
                MAX_GLOB_LENGTH, MAX_GLOB_ALTERNATIVES);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static bool add_matches(walk_entry *inputs, const glob_t *found, splitscan_error *error) {
    qsort(found->gl_pathv, found->gl_pathc, sizeof *found->gl_pathv, compare_names);
    for (size_t i = 0; i < found->gl_pathc; i++) {
        const char *path = found->gl_pathv[i];
        /* Alternatives in braces can match the same name twice, and can spell out a hidden one. */
        if ((i > 0 && strcmp(path, found->gl_pathv[i - 1]) == 0) || is_hidden(basename(path)))
            continue;
        if (!walk_add_child(inputs, strdup(is_standard_input(path) ? "./-" : path), error))
            return false;
    }
    return true;
}

static bool add_glob(walk_entry *inputs, const char *pattern, splitscan_error *error) {
    if (!check_glob_size(pattern, error))
        return false;
    glob_t found = {.gl_opendir = open_directory,
                    .gl_readdir = read_visible,
                    .gl_closedir = close_directory,
                    .gl_lstat = lstat,
                    .gl_stat = stat};
    glob_error = error;
    int result = glob(pattern, GLOB_BRACE | GLOB_NOSORT | GLOB_ALTDIRFUNC, stop_unless_missing, &found);
    bool fine = result == GLOB_NOMATCH || (result == 0 && add_matches(inputs, &found, error));
    if (result == GLOB_NOSPACE)
        (void)FAIL_MEMORY(error);
    globfree(&found);
    return fine;
}

/* Sets *absence to why the name gives nothing, if it does not. */
static bool add_input(walk_entry *inputs, const char *name, const char **absence, splitscan_error *error) {
    file_facts facts = {.kind = FILE_STREAM};
    int failure = is_standard_input(name) ? 0 : file_examine(name, &facts);
    struct stat link;
    if (failure == ENOENT && lstat(name, &link) == 0) {
        *absence = "a dangling symbolic link";
        return true;
    }
    bool missing = failure == ENOENT || failure == ENOTDIR;
    if ((missing || failure == ENAMETOOLONG) && strpbrk(name, "*?[{\\")) {
        size_t before = inputs->child_count;
        if (!add_glob(inputs, name, error))
            return false;
        *absence = inputs->child_count == before ? "the pattern matches no files" : NULL;
        return true;
    }
    if (missing) {
        *absence = "No such file or directory";
        return true;
    }
    if (failure)
        return FAIL_ERRNO(error, failure, "%.4096s", name);
    if (!walk_add_child(inputs, strdup(name), error))
        return false;
    inputs->children[inputs->child_count - 1].facts = facts;
    inputs->children[inputs->child_count - 1].named = true;
    return true;
}

static bool add_inputs(walk_entry *inputs, const char *const *names, size_t count, splitscan_error *error) {
    size_t unlisted = 0;
    for (size_t i = 0; i < count; i++) {
        const char *absence = NULL;
        if (!add_input(inputs, names[i], &absence, error))
            return false;
        if (!absence)
            continue;
        if (error->status && strlen(error->message) + strlen(names[i]) > sizeof error->message - 200)
            unlisted++;
        else
            (void)FAIL(error, IO, "%s%s%s: %s", error->message, error->status ? "; " : "",
                       *names[i] ? names[i] : "''", absence);
    }
    if (unlisted)
        return FAIL(error, IO, "%s; and %zu more missing inputs", error->message, unlisted);
    return error->status == SPLITSCAN_OK;
}

splitscan_plan *splitscan_plan_paths(const char *const *paths, size_t count, const splitscan_options *options,
                                     splitscan_error *error) {
    splitscan_options chosen;
    if (!options_take(options, &chosen, error))
        return NULL;
    splitscan_plan *plan = allocate(1, sizeof *plan, error);
    walk_entry inputs = {0};
    bool filled =
        plan && add_inputs(&inputs, paths, count, error) && walk_into_plan(&inputs, &chosen, plan, error);
    walk_free_children(&inputs);
    return plan_finish(plan, filled, &chosen, error);
}

/* Cuts the list in place. An escaped comma outside braces becomes a plain one; other escapes are the glob's.
 */
static size_t split_list(char *list, const char **names) {
    size_t count = 0;
    size_t depth = 0;
    char *out = list;
    names[count++] = out;
    for (const char *in = list; *in; in++) {
        if (*in == ',' && depth == 0) {
            *out++ = '\0';
            names[count++] = out;
            continue;
        }
        if (*in == '\\' && in[1]) {
            if (in[1] != ',' || depth > 0)
                *out++ = *in;
            in++;
        } else if (*in == '{' || (*in == '}' && depth > 0)) {
            depth += *in == '{' ? 1 : (size_t)-1;
        }
        *out++ = *in;
    }
    *out = '\0';
    return count;
}

splitscan_plan *splitscan_plan_list(const char *list, const splitscan_options *options,
                                    splitscan_error *error) {
    size_t size = strlen(list) + 1;
    char *copy = allocate(size, 1, error);
    const char **names = copy ? allocate(size, sizeof *names, error) : NULL;
    splitscan_plan *plan = NULL;
    if (names)
        plan = splitscan_plan_paths(names, split_list(memcpy(copy, list, size), names), options, error);
    free(names);
    free(copy);
    return plan;
}
