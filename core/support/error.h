/* Reporting failures. An internal call returns false, with the error set. */
#pragma once

#include "sizes.h"
#include "splitscan.h"

void error_set(splitscan_error *error, splitscan_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4), cold));
void error_set_errno(splitscan_error *error, int number, const char *format, ...)
    __attribute__((format(printf, 3, 4), cold));
/* Puts a text and ": " before the message. Lower layers leave the path to whoever knows it. */
void error_prefix(splitscan_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3), cold));

/* These are false, for `return FAIL(...)`. */
#define FAIL(error, status, ...) (error_set(error, SPLITSCAN_ERROR_##status, __VA_ARGS__), false)
#define FAIL_WITH_REMEDY(error, status, way_out, ...)                                                        \
    (error_set(error, SPLITSCAN_ERROR_##status, __VA_ARGS__), (error)->remedy = SPLITSCAN_REMEDY_##way_out,  \
     false)
#define FAIL_ERRNO(error, number, ...) (error_set_errno(error, number, __VA_ARGS__), false)
#define FAIL_CANCELLED(error) (error_set(error, SPLITSCAN_CANCELLED, "the read was cancelled"), false)
#define FAIL_MEMORY(error) FAIL(error, MEMORY, "out of memory")

static inline void error_clear(splitscan_error *error) {
    error->status = SPLITSCAN_OK;
    error->system_error = 0;
    error->remedy = SPLITSCAN_REMEDY_NONE;
    error->message[0] = '\0';
}
