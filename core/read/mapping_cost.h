/* Whether a mapping of a file is faster than read(), which depends on how the page cache holds it. */
#pragma once

#include "input.h"

/* False for a range that is small, and for a short one soon after this thread has found another on its device
 * too costly to map. */
bool may_be_cheap_to_map(const byte_input *input, int64_t start, int64_t end);

/* Tries some pages of the range in `mapping`, which is of the whole file and has not been touched. */
bool is_cheap_to_map(const byte_input *input, const uint8_t *mapping, int64_t start, int64_t end);

/* Whether the range seems to be cached, in pages of any size. */
bool is_range_cached(const byte_input *input, const uint8_t *mapping, int64_t start, int64_t end);
