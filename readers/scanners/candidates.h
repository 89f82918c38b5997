/* For scanners that find where a delimiter may be, and leave the proof to shared code. */
#pragma once

#include "plugin/scanner.h"

/* slice->ends holds `count` rising positions at which a delimiter might end. Keeps those where one does, left
 * to right without overlap, and stores how many. With `certain`, each is known to be an occurrence.
 *
 * Returns false, with no result, once false candidates have cost more than search_delimiter() would. */
bool confirm_candidates(const record_delimiter *delimiter, const text_slice *slice, bool certain,
                        size_t *count);

/* Scans the slice in linear time, whatever it holds. Returns the count. */
size_t search_delimiter(const record_delimiter *delimiter, const text_slice *slice);
