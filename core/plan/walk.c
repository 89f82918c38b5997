/* The walk goes level by level. Threads share each level's system calls, while every decision, and so every
 * call of the filter, is made on the calling thread and in order. */
#include "plan/walk.h"

#include "plugin/backend.h"
#include "support/array.h"

#include <dirent.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* How much of each kind of work pays for starting one more thread. */
#define ENTRIES_PER_THREAD 256
#define DIRECTORIES_PER_THREAD 8

typedef struct {
    walk_entry **entries;
    size_t count;
} entry_list;

typedef struct {
    const entry_list *list;
    void (*visit)(walk_entry *entry);
    size_t chunk;
    atomic_size_t next;
} shared_visit;

bool is_hidden(const char *name) {
    return name[0] == '_' || name[0] == '.';
}

bool walk_add_child(walk_entry *parent, char *path, splitscan_error *error) {
    walk_entry *child = path ? ARRAY_APPEND(parent->children, parent->child_count) : NULL;
    if (!child) {
        free(path);
        return FAIL_MEMORY(error);
    }
    *child = (walk_entry){.path = path, .parent = parent};
    return true;
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(((const walk_entry *)a)->path, ((const walk_entry *)b)->path);
}

void walk_free_children(walk_entry *parent) {
    for (size_t i = 0; i < parent->child_count; i++) {
        walk_free_children(&parent->children[i]);
        free(parent->children[i].path);
    }
    free(parent->children);
}

static void *visit_chunks(void *argument) {
    shared_visit *work = argument;
    for (size_t first; (first = atomic_fetch_add(&work->next, work->chunk)) < work->list->count;)
        for (size_t i = first; i < MIN(first + work->chunk, work->list->count); i++)
            work->visit(work->list->entries[i]);
    return NULL;
}

static void visit_all(const entry_list *list, void (*visit)(walk_entry *), unsigned threads,
                      size_t per_thread) {
    shared_visit work = {.list = list, .visit = visit, .chunk = per_thread / 8};
    pthread_t helpers[SPLITSCAN_MAX_THREADS];
    size_t started = 0;
    while (started + 1 < MIN(threads, list->count / per_thread) &&
           pthread_create(&helpers[started], NULL, visit_chunks, &work) == 0)
        started++;
    visit_chunks(&work);
    while (started)
        pthread_join(helpers[--started], NULL);
}

static void examine(walk_entry *entry) {
    if (!entry->named)
        entry->failure = file_examine(entry->path, &entry->facts);
}

static char *join_path(const char *directory, const char *name) {
    size_t length = strlen(directory);
    char *path = malloc(length + strlen(name) + 2);
    if (path)
        stpcpy(stpcpy(stpcpy(path, directory), directory[length - 1] == '/' ? "" : "/"), name);
    return path;
}

static void list_directory(walk_entry *directory) {
    DIR *stream = opendir(directory->path);
    if (!stream) {
        directory->failure = errno;
        return;
    }
    splitscan_error error;
    while (!directory->failure) {
        errno = 0;
        const struct dirent *found = readdir(stream);
        if (!found) {
            directory->failure = errno;
            break;
        }
        if (!is_hidden(found->d_name) &&
            !walk_add_child(directory, join_path(directory->path, found->d_name), &error))
            directory->failure = ENOMEM;
    }
    closedir(stream);
    if (directory->children)
        qsort(directory->children, directory->child_count, sizeof *directory->children, compare_paths);
}

static bool list_add(entry_list *list, walk_entry *entry, splitscan_error *error) {
    walk_entry **slot = ARRAY_APPEND(list->entries, list->count);
    if (!slot)
        return FAIL_MEMORY(error);
    *slot = entry;
    return true;
}

static bool check_no_loop(const walk_entry *directory, splitscan_error *error) {
    for (const walk_entry *above = directory->parent; above->parent; above = above->parent)
        if (same_file(&above->facts.identity, &directory->facts.identity))
            return FAIL(error, IO, "%s: a loop of symbolic links leads back to %s", directory->path,
                        above->path);
    return true;
}

static bool judge(walk_entry *entry, const splitscan_options *options, entry_list *directories,
                  splitscan_error *error) {
    bool is_directory = !entry->failure && entry->facts.kind == FILE_DIRECTORY;
    entry->left_out =
        !entry->named && options->filter && !options->filter(options->context, entry->path, is_directory);
    if (entry->left_out)
        return true;
    struct stat link;
    if (entry->failure == ENOENT && lstat(entry->path, &link) == 0)
        return FAIL(error, IO, "%s: a dangling symbolic link", entry->path);
    if (entry->failure)
        return FAIL_ERRNO(error, entry->failure, "%s", entry->path);
    if (!is_directory)
        return true;
    bool is_input = !entry->parent->parent;
    if (is_input || options->recursive)
        return check_no_loop(entry, error) && list_add(directories, entry, error);
    entry->left_out = true;
    return options->ignore_subdirs ||
           FAIL_WITH_REMEDY(error, IO, SUBDIRECTORIES,
                            "%s: a subdirectory: list recursively, or ignore subdirectories", entry->path);
}

/* Examines the children of `directories`, and replaces the list with the directories among them, listed. */
static bool descend(entry_list *directories, const splitscan_options *options, unsigned threads,
                    splitscan_error *error) {
    entry_list level = {0};
    bool fine = true;
    for (size_t i = 0; fine && i < directories->count; i++) {
        walk_entry *directory = directories->entries[i];
        if (directory->failure)
            fine = FAIL_ERRNO(error, directory->failure, "%s: cannot list", directory->path);
        for (size_t child = 0; fine && child < directory->child_count; child++)
            fine = list_add(&level, &directory->children[child], error);
    }
    directories->count = 0;
    if (fine)
        visit_all(&level, examine, threads, ENTRIES_PER_THREAD);
    for (size_t i = 0; fine && i < level.count; i++)
        fine = judge(level.entries[i], options, directories, error);
    if (fine)
        visit_all(directories, list_directory, threads, DIRECTORIES_PER_THREAD);
    free(level.entries);
    return fine;
}

static bool add_files(walk_entry *parent, splitscan_plan *plan, splitscan_error *error) {
    for (walk_entry *entry = parent->children; entry && entry < parent->children + parent->child_count;
         entry++) {
        if (entry->left_out)
            continue;
        char *path = entry->path;
        bool is_directory = entry->facts.kind == FILE_DIRECTORY;
        if (!is_directory)
            entry->path = NULL;
        if (is_directory ? !add_files(entry, plan, error) : !plan_add_file(plan, path, &entry->facts, error))
            return false;
    }
    return true;
}

bool walk_into_plan(walk_entry *inputs, const splitscan_options *options, splitscan_plan *plan,
                    splitscan_error *error) {
    unsigned threads = MIN(options->list_threads, SPLITSCAN_MAX_THREADS);
    entry_list directories = {0};
    bool fine =
        (threads || job_thread_count(options, &threads, error)) && list_add(&directories, inputs, error);
    while (fine && directories.count)
        fine = descend(&directories, options, threads, error);
    free(directories.entries);
    return fine && add_files(inputs, plan, error);
}
