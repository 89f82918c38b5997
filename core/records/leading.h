/* The records at the start of each file that the options `skip` and `header` leave out. */
#pragma once

#include "format.h"

typedef struct {
    uint64_t skip;
    bool wants_header;
    splitscan_record header; /* its data is NULL if there is none */
    buffer header_bytes;
} leading_records;

/* Takes a cutter that has just started at 0 past them, wherever its range ends. */
bool pass_leading_records(leading_records *leading, record_cutter *cutter, splitscan_error *error);

/* Keeps a copy. */
bool keep_header(leading_records *leading, splitscan_record header, splitscan_error *error);
