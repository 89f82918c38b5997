/* The part of a report that shows rows over time. */
#pragma once

#include "report/page_format.h"
#include "report/report.h"

/* Writes nothing unless some row has a history. */
void write_history(const report *content, const page_format *format);
/* Every run with its date and commit, if some are not shown in full. */
void write_run_list(const report *content, const page_format *format);
