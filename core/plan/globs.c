/* Globs, matched one component at a time. glob(3) would not do: it knows no "**", and passes over some
 * unreadable directories in silence. */
#include "globs.h"

#include "support/braces.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_GLOB_LENGTH 4096

typedef struct {
    const splitscan_options *options;
    listed_entry matches;
    bool has_failed;
    splitscan_error *error;
} glob_search;

static bool match_below(glob_search *search, listed_entry *directory, const char *pattern);

bool has_glob_characters(const char *name) {
    return strpbrk(name, "*?[{\\");
}

static bool is_missing(int failure) {
    return failure == ENOENT || failure == ENOTDIR;
}

static bool go_on(glob_search *search) {
    search->has_failed = true;
    return listing_goes_on(search->options, search->error);
}

static bool fail_to_list(glob_search *search, const listed_entry *directory, int failure) {
    error_set_errno(search->error, failure, "%s: cannot list", *directory->path ? directory->path : ".");
    return go_on(search);
}

static bool add_match(glob_search *search, const char *path) {
    return entry_add_child(&search->matches, strdup(is_standard_input(path) ? "./-" : path), search->error);
}

/* Goes on from an entry that matched a component. `rest` follows that component. */
static bool match_rest(glob_search *search, listed_entry *entry, const char *rest) {
    int failure = file_examine(entry->path, &entry->facts);
    if (!*rest && (!failure || failure == ELOOP || is_dangling_link(entry->path, failure)))
        return is_hidden(basename(entry->path), entry->facts.kind == FILE_DIRECTORY) ||
               add_match(search, entry->path);
    if (failure)
        return is_missing(failure) ||
               fail_to_list(search, failure == EACCES ? entry->parent : entry, failure);
    return entry->facts.kind != FILE_DIRECTORY || match_below(search, entry, rest + strspn(rest, "/"));
}

static bool match_literal(glob_search *search, const listed_entry *directory, const char *name,
                          const char *rest) {
    listed_entry entry = {.path = join_path(directory->path, name), .parent = directory};
    bool fine = entry.path ? match_rest(search, &entry, rest) : FAIL_MEMORY(search->error);
    free(entry.path);
    return fine;
}

/* "**" goes into a subdirectory, as the walk would, and stays at the head of the pattern. */
static bool match_deeper(glob_search *search, listed_entry *entry, const char *pattern) {
    const splitscan_options *options = search->options;
    int failure = file_examine(entry->path, &entry->facts);
    if (failure)
        return is_missing(failure) ||
               fail_to_list(search, failure == EACCES ? entry->parent : entry, failure);
    if (entry->facts.kind != FILE_DIRECTORY ||
        (options->filter && !options->filter(options->context, entry->path, true)))
        return true;
    return entry_check_no_loop(entry, search->error) ? match_below(search, entry, pattern) : go_on(search);
}

/* Matches the directory's entries against `component`, or for NULL goes deeper in each. */
static bool match_entries(glob_search *search, const listed_entry *directory, const char *component,
                          const char *rest) {
    listed_entry listed = {.path = directory->path, .facts = directory->facts};
    /* Only the directories that one "**" goes through can form a loop. */
    listed.parent = directory->is_recursive ? directory->parent : NULL;
    listed.is_recursive = !component;
    entry_list_directory(&listed);
    bool fine =
        !listed.failure || is_missing(listed.failure) || fail_to_list(search, directory, listed.failure);
    for (size_t i = 0; fine && i < listed.child_count; i++) {
        listed_entry *entry = &listed.children[i];
        if (!component)
            fine = match_deeper(search, entry, rest);
        else if (fnmatch(component, basename(entry->path), 0) == 0)
            fine = match_rest(search, entry, rest);
    }
    entry_free_children(&listed);
    return fine;
}

static bool starts_with_any_depth(const char *pattern) {
    return strncmp(pattern, "**", 2) == 0 && (pattern[2] == '/' || !pattern[2]);
}

static bool match_any_depth(glob_search *search, listed_entry *directory, const char *pattern) {
    const char *rest = pattern;
    while (starts_with_any_depth(rest))
        rest += 2 + strspn(rest + 2, "/");
    search->matches.is_recursive = true;
    if (!*rest)
        return match_entries(search, directory, "*", rest);
    /* An unreadable directory is named once. */
    bool had_failed = search->has_failed;
    search->has_failed = false;
    bool fine = match_below(search, directory, rest);
    bool is_unreadable =
        search->has_failed && eaccess(*directory->path ? directory->path : ".", R_OK | X_OK) != 0;
    search->has_failed |= had_failed;
    return fine && (is_unreadable || match_entries(search, directory, NULL, pattern));
}

static void unescape(char *name) {
    for (const char *in = name; *in; in++) {
        in += *in == '\\' && in[1];
        *name++ = *in;
    }
    *name = '\0';
}

static bool match_below(glob_search *search, listed_entry *directory, const char *pattern) {
    if (!*pattern)
        return !*directory->path || add_match(search, directory->path);
    if (starts_with_any_depth(pattern))
        return match_any_depth(search, directory, pattern);
    const char *rest = strchrnul(pattern, '/');
    char *component = strndup(pattern, (size_t)(rest - pattern));
    if (!component)
        return FAIL_MEMORY(search->error);
    bool fine;
    if (strpbrk(component, "*?[")) {
        fine = match_entries(search, directory, component, rest);
    } else {
        unescape(component);
        fine = match_literal(search, directory, component, rest);
    }
    free(component);
    return fine;
}

static bool match_alternative(glob_search *search, const char *pattern) {
    listed_entry top = {.path = *pattern == '/' ? "/" : ""};
    file_examine(*pattern == '/' ? "/" : ".", &top.facts);
    search->matches.is_recursive = false;
    return match_below(search, &top, pattern + strspn(pattern, "/"));
}

/* Among equal paths, one that is entered to any depth comes first. */
static int compare_matches(const void *left, const void *right) {
    const listed_entry *a = left;
    const listed_entry *b = right;
    int order = strcmp(a->path, b->path);
    return order ? order : b->is_recursive - a->is_recursive;
}

static int compare_with_match(const void *path, const void *match) {
    return strcmp(path, ((const listed_entry *)match)->path);
}

/* A directory that "**" led to is entered to any depth, so the matches inside it would be read twice. */
static bool is_inside_another(const listed_entry *matches, const char *path) {
    char above[PATH_MAX];
    snprintf(above, sizeof above, "%s", path);
    for (char *slash = strrchr(above, '/'); slash; slash = strrchr(above, '/')) {
        *slash = '\0';
        const listed_entry *found =
            bsearch(above, matches->children, matches->child_count, sizeof *found, compare_with_match);
        if (found && found->is_recursive)
            return true;
    }
    return false;
}

static bool move_matches(listed_entry *matches, listed_entry *inputs, splitscan_error *error) {
    if (!matches->children)
        return true;
    qsort(matches->children, matches->child_count, sizeof *matches->children, compare_matches);
    for (size_t i = 0; i < matches->child_count; i++) {
        listed_entry *match = &matches->children[i];
        bool is_repeat = i > 0 && strcmp(match->path, match[-1].path) == 0;
        match->is_recursive |= is_repeat && match[-1].is_recursive;
        if (is_repeat || is_inside_another(matches, match->path))
            continue;
        listed_entry *input = entry_add_child(inputs, strdup(match->path), error);
        if (!input)
            return false;
        input->is_recursive = match->is_recursive;
    }
    return true;
}

static bool expand(const char *pattern, alternative_list *alternatives, splitscan_error *error) {
    braces_outcome outcome =
        strlen(pattern) > MAX_GLOB_LENGTH ? BRACES_TOO_MANY : braces_expand(pattern, alternatives);
    if (outcome == BRACES_TOO_MANY)
        return FAIL(error, LIMIT, "%.300s: a glob is limited to %d characters and %d alternatives", pattern,
                    MAX_GLOB_LENGTH, MAX_ALTERNATIVES);
    return outcome == BRACES_EXPANDED || FAIL_MEMORY(error);
}

bool glob_add_matches(listed_entry *inputs, const char *pattern, const splitscan_options *options,
                      bool *has_failed, splitscan_error *error) {
    glob_search search = {.options = options, .error = error};
    alternative_list alternatives = {0};
    bool fine = expand(pattern, &alternatives, error);
    for (size_t i = 0; fine && i < alternatives.count; i++)
        fine = match_alternative(&search, alternatives.items[i]);
    fine = fine && move_matches(&search.matches, inputs, error);
    *has_failed = search.has_failed;
    alternatives_free(&alternatives);
    entry_free_children(&search.matches);
    return fine;
}
