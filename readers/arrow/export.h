/* Presenting columns in the structs of the Arrow C interface. `flags` says which columns there are. */
#pragma once

#include "batch.h"
#include "splitscan_arrow.h"

bool export_schema(unsigned flags, struct ArrowSchema *schema, splitscan_error *error);
/* On success the array owns the batch. */
bool export_batch(unsigned flags, arrow_batch *batch, struct ArrowArray *array, splitscan_error *error);
