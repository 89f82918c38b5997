/* The peers that find the rows of a CSV file. */
#pragma once

#include "subjects/subject.h"

void add_csv_peers(subject_list *list, const subject *model);

/* Passes over a byte order mark, which spreadsheets write. */
const char *after_mark(const char *start, size_t size);

/* Built only with libcsv. */
pass_function libcsv_pass;
char *libcsv_version(void);
