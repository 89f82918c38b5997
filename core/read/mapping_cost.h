/* Whether a mapping of a file is faster than read(), which depends on how the page cache holds it. */
#pragma once

#include "input.h"

/* The latest range that was too costly to map. Zeroed, there is none. */
typedef struct {
    uint64_t device;
    int64_t bytes_left; /* of that device, to be read without another look */
} costly_range;

/* False for a range that is small, or that fits in what is left of `latest`, which it then counts against. */
bool may_be_cheap_to_map(costly_range *latest, const byte_input *input, int64_t start, int64_t end);

/* Tries some pages of the range in `mapping`, which is of the whole file and has not been touched. Updates
 * `latest`. */
bool is_cheap_to_map(costly_range *latest, const byte_input *input, const uint8_t *mapping, int64_t start,
                     int64_t end);

/* Whether the range seems to be cached, in pages of any size. */
bool is_range_cached(const byte_input *input, const uint8_t *mapping, int64_t start, int64_t end);
