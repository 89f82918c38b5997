/* Copies the files into memory before the first pass, and reads the copies with one reader that is kept. */
#include "subjects/in_memory.h"

#include "subjects/library.h"
#include "system/files.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    splitscan_reader *reader;
    char *text; /* the files, one after the other */
} memory_state;

static char *copy_of_files(const workload *work) {
    size_t size = 0;
    for (size_t i = 0; i < work->extent_count; i++)
        size += work->extents[i].length;
    char *copy = checked(malloc(MAX(size, 1)));
    char *end = copy;
    for (const file_extent *file = work->extents; file < work->extents + work->extent_count; file++) {
        const char *text = map_file(file->path, file->length);
        end = mempcpy(end, text, file->length);
        unmap_file(text, file->length);
    }
    return copy;
}

static bool prepare(const subject *self, memory_state *state, splitscan_error *error) {
    splitscan_options options = self->work->options;
    char *backend = format_text("read+%s", self->name + strlen(MEMORY_PREFIX));
    options.backend = backend;
    state->reader = splitscan_reader_new(&options, error);
    free(backend);
    if (state->reader)
        state->text = copy_of_files(self->work);
    return state->reader;
}

static pass_outcome memory_pass(subject *self, bool thorough, splitscan_error *error) {
    memory_state *state = self->state;
    const workload *work = self->work;
    bool is_ready = state->reader || prepare(self, state, error);
    if (!is_ready)
        return error->status == SPLITSCAN_ERROR_UNAVAILABLE ? PASS_UNAVAILABLE : PASS_FAILED;
    bool hashes = thorough || work->hashes_values;
    answer found = {0};
    const char *text = state->text;
    for (const file_extent *file = work->extents; file < work->extents + work->extent_count; file++) {
        if (splitscan_start_memory(state->reader, text, file->length, 0, file->length, error) == SPLITSCAN_OK)
            read_batches(state->reader, hashes, &found, error);
        if (error->status != SPLITSCAN_OK)
            return PASS_FAILED;
        text += file->length;
    }
    return check_answer(self, &found, hashes, error);
}

static void release(void *state) {
    splitscan_close(((memory_state *)state)->reader);
    free(((memory_state *)state)->text);
    free(state);
}

void add_memory_subjects(subject_list *list, const subject *model) {
    for (size_t i = 0; splitscan_scanner_name(i); i++) {
        char *name = format_text(MEMORY_PREFIX "%s", splitscan_scanner_name(i));
        subject *added = subject_add(list, model, name, memory_pass);
        added->state = checked(calloc(1, sizeof(memory_state)));
        added->release = release;
        free(name);
    }
}
