/* What the first bytes of a file reveal. Each call waits for no more bytes than it needs to decide, so that a
 * slow pipe's first record is not held back. The cursor stands at position 0. */
#pragma once

#include "plugin/cursor.h"

/* Fails for a compressed format, which would give garbage records. */
bool refuse_compressed(byte_cursor *cursor, splitscan_error *error);
/* Fails for UTF-16 and UTF-32, whose line ends are wider than the default terminators. */
bool refuse_wide_encoding(byte_cursor *cursor, splitscan_error *error);
