/* A stream decoder's use of the part chain. The decoder itself stays the judge: it decodes whatever no valid
 * part covers, so a unit of any size streams, and damage is reported as it would be on one thread. */
#pragma once

#include "decoder.h"

/* At the start of a unit: keeps idle threads supplied with parts. If the one that starts here is valid, it
 * moves the decoder past it, makes its text the decoder's output, and sets *is_taken. */
bool take_part(stream_decoder *decoder, bool *is_taken, splitscan_error *error);
