/* Counting the users of an open file. */
#include "shared_file.h"

#include "changes.h"
#include "planned_input.h"

#include <stdlib.h>

shared_file *shared_file_open(planned_file *file) {
    splitscan_error error;
    shared_file *shared = allocate(1, sizeof *shared, &error);
    if (!shared)
        return NULL;
    shared->users = 1;
    if (open_as_planned(&shared->input, file, &error) && watch_for_changes(&shared->input, &error))
        return shared;
    shared_file_release(shared);
    return NULL;
}

shared_file *shared_file_use(shared_file *file) {
    if (file)
        file->users++;
    return file;
}

void shared_file_release(shared_file *file) {
    size_t users_left = file ? --file->users : 1;
    if (users_left)
        return;
    input_close(&file->input);
    cuts_free(file->latest_cut);
    free(file);
}
