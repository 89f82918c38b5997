/* Checking a delimiter, and building its table for matching. */
#include "plugin/delimiter.h"

#include <string.h>

bool delimiter_prepare(record_delimiter *delimiter, const splitscan_options *options,
                       splitscan_error *error) {
    delimiter->length = delimiter->period = 0;
    if (!options->delimiter)
        return true;
    size_t length = options->delimiter_length;
    if (length == 0 || length > SPLITSCAN_MAX_DELIMITER)
        return FAIL(error, ARGUMENT, "the delimiter has %zu bytes: it must have 1 to %d", length,
                    SPLITSCAN_MAX_DELIMITER);
    memcpy(delimiter->bytes, options->delimiter, length);
    delimiter->fallback[0] = 0;
    size_t border = 0;
    for (size_t i = 1; i < length; i++) {
        /* Falling back to a place that wants the same byte would fail again, so skip it. */
        bool same_byte = delimiter->bytes[border] == delimiter->bytes[i];
        delimiter->fallback[i] = same_byte ? delimiter->fallback[border] : (uint16_t)border;
        border = delimiter_step(delimiter, border, delimiter->bytes[i]);
    }
    delimiter->fallback[length] = (uint16_t)border;
    delimiter->length = length;
    delimiter->period = length - border;
    return true;
}
