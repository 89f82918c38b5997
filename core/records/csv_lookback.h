/* Whether a position lies inside quotes, told from the bytes before it.
 *
 * The look goes backward in steps. For each it runs the machine from every state, and so learns which state
 * leads to which. It ends once all lead to the same. One ordinary quoted field is enough for that:
 *
 *     text               ,  "  b  c  "  ,
 *     if outside         F  Q  Q  Q  C  F        F: FIELD_START, Q: QUOTED, C: CLOSED, U: UNQUOTED
 *     if inside quotes   Q  C  U  U  U  F
 *
 * Text without quotes never tells. There the look ends once the field would be past the max quoted length. If
 * it is so after all, the range that owns its row fails. */
#pragma once

#include "csv.h"

/* The format's map_states(). */
bool csv_map_states(record_cutter *cutter, int64_t from, int64_t until, state_map *map,
                    splitscan_error *error);

/* The same for bytes in hand. */
state_map csv_map_bytes(csv_cutter *self, const uint8_t *bytes, size_t length);
