/* Where a split must start scanning when the delimiter can overlap itself. */
#pragma once

#include "plugin/cursor.h"
#include "plugin/delimiter.h"

/* In "|||" the delimiter "||" matches at 0 and not at 1, which a scan from 1 cannot know. This finds a place
 * at or before `start` that no match lies across, by looking backward through the run of overlapping
 * occurrences. `known` is such a place, which ends the look, or -UNBOUNDED. The cursor is left anywhere. */
bool find_scan_start(byte_cursor *cursor, const record_delimiter *delimiter, int64_t start, int64_t known,
                     int64_t *found, splitscan_error *error);
