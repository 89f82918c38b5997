/* Finding a plan's file, and checking that it is that file. */
#include "planned_input.h"

#include "changes.h"

#include <fcntl.h>

bool open_as_planned(byte_input *input, planned_file *planned, splitscan_error *error) {
    /* A named pipe's wait for a writer moves to the first read, where it can be cancelled. */
    int flags = planned->facts.kind == FILE_PIPE ? O_NONBLOCK : 0;
    return input_open_with(input, planned->path, flags, error) && hold_to_plan(input, planned, error);
}
