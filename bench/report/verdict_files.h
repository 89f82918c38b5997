/* The verdicts of gate, as JSON for a program and as Markdown for a pull request. */
#pragma once

#include "analysis/verdict.h"

#include <stdio.h>

void write_verdict_json(FILE *out, const comparison *all);
void write_verdict_markdown(FILE *out, const comparison *all);

/* Whether the file is one that the above wrote. */
bool is_verdict_json(const char *path);
bool is_verdict_markdown(const char *path);
