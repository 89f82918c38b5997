/* Finding a plan's file, and checking that it is that file. */
#include "planned_input.h"

#include "changes.h"

bool open_as_planned(byte_input *input, planned_file *planned, splitscan_error *error) {
    return input_open(input, planned->path, error) && hold_to_plan(input, planned, error);
}
