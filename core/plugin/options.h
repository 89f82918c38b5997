/* The caller's options, checked once where they enter the library. */
#pragma once

#include "support/error.h"

/* Stores the options, or the defaults for NULL. Also clears the error, as every public call must. */
bool options_take(const splitscan_options *given, splitscan_options *options, splitscan_error *error);

/* A program built for a later version may have set a field that this one would ignore. */
bool check_reserved(const uint64_t *reserved, size_t count, const char *owner, splitscan_error *error);
