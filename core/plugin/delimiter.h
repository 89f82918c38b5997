/* What ends a record: a custom delimiter, prepared for matching in linear time, or the default terminators.
 */
#pragma once

#include "support/memory.h"

typedef struct {
    size_t length; /* 0: LF, CR and CR LF */
    size_t period; /* the shortest distance between two occurrences; below the length, they can overlap */
    uint8_t bytes[SPLITSCAN_MAX_DELIMITER];
    /* Knuth, Morris and Pratt: how many bytes may still match when the one after i matched bytes does not. */
    uint16_t fallback[SPLITSCAN_MAX_DELIMITER + 1];
} record_delimiter;

bool delimiter_prepare(record_delimiter *delimiter, const splitscan_options *options, splitscan_error *error);

static inline bool delimiter_overlaps_itself(const record_delimiter *delimiter) {
    return delimiter->period < delimiter->length;
}

/* How many bytes match after one more. `matched` is below the length. */
static inline size_t delimiter_step(const record_delimiter *delimiter, size_t matched, uint8_t byte) {
    while (delimiter->bytes[matched] != byte) {
        if (matched == 0)
            return 0;
        matched = delimiter->fallback[matched];
    }
    return matched + 1;
}
