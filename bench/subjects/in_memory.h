/* The scanners on text that is already in memory, with no source in front. */
#pragma once

#include "subjects/subject.h"

/* Adds a copy of `model` for each scanner. */
void add_memory_subjects(subject_list *list, const subject *model);
