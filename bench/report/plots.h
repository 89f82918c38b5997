/* The charts of a report. */
#pragma once

#include "report/page_format.h"
#include "report/report.h"

/* Sections of inline SVG. Each writes nothing where the runs have no such data. */
void plot_sections(const report *content, const page_format *format);
/* One SVG image: `auto` beside the best peer and the ceiling, on each dataset. */
void plot_overview(const report *content);
