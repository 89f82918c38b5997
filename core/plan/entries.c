/* Building the tree of names. */
#include "entries.h"

#include "support/array.h"

#include <dirent.h>
#include <errno.h>

/* `hadoop fs -put` writes to such a name, and renames the file once it is whole. */
#define BEING_COPIED "._COPYING_"

bool is_hidden(const char *name, bool is_directory) {
    bool is_partition = is_directory && strchr(name, '=');
    const char *suffix = strrchr(name, '.');
    return name[0] == '.' || (name[0] == '_' && !is_partition) ||
           (suffix && strcmp(suffix, BEING_COPIED) == 0);
}

char *join_path(const char *directory, const char *name) {
    size_t length = strlen(directory);
    char *path = malloc(length + strlen(name) + 2);
    if (path)
        stpcpy(stpcpy(stpcpy(path, directory), length == 0 || directory[length - 1] == '/' ? "" : "/"), name);
    return path;
}

listed_entry *entry_add_child(listed_entry *parent, char *path, splitscan_error *error) {
    listed_entry *child = path ? ARRAY_APPEND(parent->children, parent->child_count) : NULL;
    if (!child) {
        free(path);
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    *child = (listed_entry){.path = path, .is_recursive = parent->is_recursive, .parent = parent};
    return child;
}

void entry_free_children(listed_entry *parent) {
    for (size_t i = 0; i < parent->child_count; i++) {
        entry_free_children(&parent->children[i]);
        free(parent->children[i].path);
    }
    free(parent->children);
    parent->children = NULL;
    parent->child_count = 0;
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(((const listed_entry *)a)->path, ((const listed_entry *)b)->path);
}

static int add_children(listed_entry *directory, DIR *stream) {
    for (;;) {
        errno = 0;
        const struct dirent *found = readdir(stream);
        if (!found)
            return errno;
        splitscan_error error;
        if (!is_hidden(found->d_name, true) &&
            !entry_add_child(directory, join_path(directory->path, found->d_name), &error))
            return ENOMEM;
    }
}

void entry_list_directory(listed_entry *directory) {
    DIR *stream = opendir(*directory->path ? directory->path : ".");
    directory->failure = stream ? add_children(directory, stream) : errno;
    if (stream)
        closedir(stream);
    if (directory->children)
        qsort(directory->children, directory->child_count, sizeof *directory->children, compare_paths);
}

bool entry_check_no_loop(const listed_entry *directory, splitscan_error *error) {
    for (const listed_entry *above = directory->parent; above; above = above->parent)
        if (above->path && same_file(&above->facts.identity, &directory->facts.identity))
            return FAIL(error, IO, "%s: a loop of symbolic links leads back to %s", directory->path,
                        *above->path ? above->path : ".");
    return true;
}

bool listing_goes_on(const splitscan_options *options, splitscan_error *error) {
    if (error->status != SPLITSCAN_ERROR_IO || !options->on_failure ||
        !options->on_failure(options->context, error))
        return false;
    error_clear(error);
    return true;
}
