/* Opening a file of a plan. */
#pragma once

#include "input.h"

/* Fails unless it is the planned file, and gives it the planned length. Close it also after a failure. */
bool open_as_planned(byte_input *input, planned_file *planned, splitscan_error *error);
