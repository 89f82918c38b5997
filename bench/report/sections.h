/* What a report says, written once for every page format. */
#pragma once

#include "report/page_format.h"
#include "report/report.h"

void write_page(const report *content, const page_format *format);
