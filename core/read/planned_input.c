/* Finding a plan's file, and checking that it is that file. */
#include "planned_input.h"

#include "changes.h"
#include "saved_file.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

/* A relative path counts from where the plan was saved. If nothing is there, the files may have been copied,
 * and it counts from the working directory. */
static bool open_saved(byte_input *input, planned_file *planned, splitscan_error *error) {
    char joined[PATH_MAX];
    bool is_there = planned->directory && planned->path[0] != '/' &&
                    snprintf(joined, sizeof joined, "%s/%s", planned->directory, planned->path) < PATH_MAX &&
                    access(joined, F_OK) == 0;
    const char *path = is_there ? joined : planned->path;
    return input_open(input, path, error) && hold_to_plan(input, planned, error) &&
           saved_file_check(input, path, planned, error);
}

bool open_as_planned(byte_input *input, planned_file *planned, splitscan_error *error) {
    if (planned->facts.kind == FILE_SAVED)
        return open_saved(input, planned, error);
    /* A named pipe's wait for a writer moves to the first read, where it can be cancelled. */
    int flags = planned->facts.kind == FILE_PIPE ? O_NONBLOCK : 0;
    return input_open_with(input, planned->path, flags, error) && hold_to_plan(input, planned, error);
}
