/* libsnappy, for both of its framings. */
#pragma once

#include "hadoop_framing.h"

bool snappy_load(splitscan_error *error);
chunk_decoder snappy_decode_chunk;
