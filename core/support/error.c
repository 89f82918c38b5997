/* Composing the message of an error. */
#include "error.h"

#include "escape.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

void error_set(splitscan_error *error, splitscan_status status, const char *format, ...) {
    char text[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    error->status = status;
    error->system_error = 0;
    error->remedy = SPLITSCAN_REMEDY_NONE;
    /* Names may hold line breaks and terminal codes; a message stays one line of text. */
    escape_bytes(error->message, sizeof error->message, text, strlen(text), ESCAPE_CONTROLS);
}

void error_set_errno(splitscan_error *error, int number, const char *format, ...) {
    char text[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    char cause[128];
    error_set(error, number == ENOMEM ? SPLITSCAN_ERROR_MEMORY : SPLITSCAN_ERROR_IO, "%s: %s", text,
              strerror_r(number, cause, sizeof cause));
    error->system_error = number;
}

void error_prefix(splitscan_error *error, const char *format, ...) {
    char prefix[PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(prefix, sizeof prefix, format, arguments);
    va_end(arguments);
    int system_error = error->system_error;
    splitscan_remedy remedy = error->remedy;
    error_set(error, error->status, "%s: %s", prefix, error->message);
    error->system_error = system_error;
    error->remedy = remedy;
}
