/* The walk goes level by level. Threads share each level's system calls, while every decision, and so every
 * call of the filter, is made on the calling thread and in order. */
#include "plan/walk.h"

#include "plugin/backend.h"
#include "support/array.h"
#include "support/cpus.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* How much of each kind of work pays for starting one more thread, on a warm ext4. */
#define ENTRIES_PER_THREAD 256
#define DIRECTORIES_PER_THREAD 8

typedef struct {
    listed_entry **entries;
    size_t count;
} entry_list;

typedef struct {
    const entry_list *list;
    void (*visit)(listed_entry *entry);
    size_t chunk;
    atomic_size_t next;
} shared_visit;

static void *visit_chunks(void *argument) {
    shared_visit *work = argument;
    for (;;) {
        size_t first = atomic_fetch_add(&work->next, work->chunk);
        if (first >= work->list->count)
            return NULL;
        for (size_t i = first; i < MIN(first + work->chunk, work->list->count); i++)
            work->visit(work->list->entries[i]);
    }
}

static void visit_all(const entry_list *list, void (*visit)(listed_entry *), unsigned threads,
                      size_t per_thread) {
    shared_visit work = {.list = list, .visit = visit, .chunk = per_thread / 8};
    pthread_t helpers[SPLITSCAN_MAX_THREADS];
    size_t started = 0;
    threads = threads_to_use(threads, list->count / per_thread);
    while (started + 1 < threads && pthread_create(&helpers[started], NULL, visit_chunks, &work) == 0)
        started++;
    visit_chunks(&work);
    while (started)
        pthread_join(helpers[--started], NULL);
}

static void examine(listed_entry *entry) {
    if (!entry->is_named)
        entry->failure = file_examine(entry->path, &entry->facts);
}

static bool list_add(entry_list *list, listed_entry *entry, splitscan_error *error) {
    listed_entry **slot = ARRAY_APPEND(list->entries, list->count);
    if (!slot)
        return FAIL_MEMORY(error);
    *slot = entry;
    return true;
}

static bool passes_filter(const listed_entry *entry, const splitscan_options *options) {
    bool is_directory = entry->facts.kind == FILE_DIRECTORY;
    return entry->is_named ||
           (!is_hidden(basename(entry->path), is_directory) &&
            (!options->filter || options->filter(options->context, entry->path, is_directory)));
}

/* Leaves the entry out, keeps it, or adds it to the directories to list. */
static bool sort_out(listed_entry *entry, const splitscan_options *options, entry_list *directories,
                     splitscan_error *error) {
    entry->is_left_out = !passes_filter(entry, options);
    if (entry->is_left_out)
        return true;
    if (is_dangling_link(entry->path, entry->failure))
        return FAIL(error, IO, "%s: a dangling symbolic link", entry->path);
    if (entry->failure)
        return FAIL_ERRNO(error, entry->failure, "%s", entry->path);
    if (entry->facts.kind == FILE_PIPE && !entry->is_named)
        return FAIL(error, IO,
                    "%s: a pipe, socket or device, which might never end: name it outright, or leave it out",
                    entry->path);
    if (entry->facts.kind != FILE_DIRECTORY)
        return true;
    bool is_input = !entry->parent->parent;
    if (is_input || entry->is_recursive || options->recursive)
        return entry_check_no_loop(entry, error) && list_add(directories, entry, error);
    entry->is_left_out = true;
    return options->ignore_subdirs ||
           FAIL_WITH_REMEDY(error, IO, SUBDIRECTORIES,
                            "%s: a subdirectory: list recursively, or ignore subdirectories", entry->path);
}

static bool pass_over(listed_entry *entry, const splitscan_options *options, splitscan_error *error) {
    entry->has_failed = entry->is_left_out = true;
    return listing_goes_on(options, error);
}

static bool add_children(listed_entry *directory, const splitscan_options *options, entry_list *level,
                         splitscan_error *error) {
    if (directory->failure) {
        error_set_errno(error, directory->failure, "%s: cannot list", directory->path);
        return pass_over(directory, options, error);
    }
    for (size_t i = 0; i < directory->child_count; i++)
        if (!list_add(level, &directory->children[i], error))
            return false;
    return true;
}

/* Examines the children of `directories`, and replaces the list with the directories among them, listed. */
static bool descend(entry_list *directories, const splitscan_options *options, unsigned threads,
                    splitscan_error *error) {
    entry_list level = {0};
    bool fine = true;
    for (size_t i = 0; fine && i < directories->count; i++)
        fine = add_children(directories->entries[i], options, &level, error);
    directories->count = 0;
    if (fine)
        visit_all(&level, examine, threads, ENTRIES_PER_THREAD);
    for (size_t i = 0; fine && i < level.count; i++)
        fine = sort_out(level.entries[i], options, directories, error) ||
               pass_over(level.entries[i], options, error);
    if (fine)
        visit_all(directories, entry_list_directory, threads, DIRECTORIES_PER_THREAD);
    free(level.entries);
    return fine;
}

bool walk(listed_entry *inputs, const splitscan_options *options, splitscan_error *error) {
    unsigned threads = MIN(options->list_threads, SPLITSCAN_MAX_THREADS);
    entry_list directories = {0};
    bool fine = (threads || asked_threads(options, &threads, error)) && list_add(&directories, inputs, error);
    while (fine && directories.count)
        fine = descend(&directories, options, threads, error);
    free(directories.entries);
    return fine;
}
