/* The cutter of CSV rows. */
#pragma once

#include "csv_machine.h"
#include "terminated.h"

typedef struct {
    terminated_cutter base;
    csv_machine machine;
    int64_t max_quoted_length;
    bool expects_quotes; /* as the latest slice had some */
    buffer earlier_text; /* for looking back */

    scan_place place; /* where the latest scan ended */
    /* The quoted field that is open there, if its row is owned */
    int64_t opening;
    bool holds_line_end;
} csv_cutter;
