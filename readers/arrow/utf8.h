/* Telling valid UTF-8, through simdjson. */
#pragma once

#include "support/error.h"

/* Fails with SPLITSCAN_ERROR_UNAVAILABLE. It must have succeeded before utf8_is_valid() is called. */
bool utf8_load(splitscan_error *error);
/* False also once the process is exiting. */
bool utf8_is_valid(const char *bytes, size_t length);

/* The text as it is if it is known to be UTF-8, and otherwise with its bytes above 127 as \xHH. Returns
 * `target`. */
char *utf8_escape(char *target, size_t size, const char *text);
