/* The splitscan program against other tools, each timed as a whole process with its output in a pipe. */
#pragma once

#include "subjects/program_sets.h"
#include "subjects/subject.h"

/* Adds copies of `model` for each number of threads; with none given, for one and for the default. */
void add_programs(subject_list *list, const subject *model, const program_set *set, const unsigned *threads,
                  size_t thread_count);
