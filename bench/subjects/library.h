/* Passes through the public header, with the subject's name as the backend. */
#pragma once

#include "common/memory.h"
#include "subjects/subject.h"

/* By the subject's interface: a reader's batches, its one-record call, or a parallel job. */
pass_function library_pass;

/* Adds every short name, or every source with every scanner, to a list that owns its strings. */
void list_named_backends(text_list *list);
void list_backend_pairs(text_list *list);

/* Ends the program if the backend is malformed. False, with the reason, if it cannot run here. */
bool probe_backend(const char *backend, splitscan_backend_info *info, splitscan_error *error);
