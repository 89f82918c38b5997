/* Reads a percentage. */
#include "commands/threshold.h"

#include "common/messages.h"

#include <stdlib.h>

double parse_threshold(const char *text) {
    char *rest;
    double percent = strtod(text, &rest);
    if (rest == text || rest[*rest == '%'] || !(percent > 0 && percent <= 1000))
        die(STATUS_USAGE, "--threshold: '%s' must be a percentage above 0, such as 5", text);
    return percent / 100;
}
