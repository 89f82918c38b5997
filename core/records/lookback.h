/* Where a split must start scanning when the delimiter can overlap itself.
 *
 * Matches are taken from left to right, so which occurrences count depends on where their run begins. With
 * the delimiter "||":
 *
 *     text          a  b  |  |  |  |  |  c
 *     occurrences         [--]  [--]            these match
 *                            [--]  [--]         these do not
 *                         ^        ^
 *                       found    start
 *
 * A scan from `start` would take the wrong one. So the split looks backward, in steps that double, to a place
 * that no occurrence lies across, and scans from there. */
#pragma once

#include "plugin/cursor.h"
#include "plugin/delimiter.h"

/* Finds such a place at or before `start`. `known` is one, which ends the look, or -UNBOUNDED. The cursor is
 * left anywhere. */
bool find_scan_start(byte_cursor *cursor, const record_delimiter *delimiter, int64_t start, int64_t known,
                     int64_t *found, splitscan_error *error);

/* Whether the first half of these 2 * `reach` bytes has such a place. */
bool has_scan_start(const record_delimiter *delimiter, const uint8_t *bytes, size_t reach);

/* The end of the first occurrence that is a match whatever came before these bytes, or 0. */
size_t find_sure_match(const record_delimiter *delimiter, const uint8_t *bytes, size_t size);
