/* Telling a file that has only grown from one that was cut, written again or replaced. */
#pragma once

#include "input.h"

/* Fails unless the input that was just opened is the planned file, and gives it the planned length. */
bool hold_to_plan(byte_input *input, planned_file *planned, splitscan_error *error);

/* Notes a fingerprint of a file's first and last bytes. Call it before reading any. */
bool watch_for_changes(byte_input *input, splitscan_error *error);

/* Fails if a watched file has become shorter than its length, or has another fingerprint. */
bool check_unchanged(const byte_input *input, splitscan_error *error);
