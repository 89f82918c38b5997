/* Formats that are known not to be text, and that no codec reads. */
#pragma once

#include "sniff.h"

/* Fails with the name of the format and a command that gets the text out. */
bool refuse_known_format(stream_head head, const stream_hints *hints, splitscan_error *error);
