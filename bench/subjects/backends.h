/* Which backends the library has, and which of them can run here. */
#pragma once

#include "common/memory.h"
#include "workload/workload.h"

#include <splitscan.h>

/* Adds every short name, or every source with every scanner, to a list that owns its strings. */
void list_named_backends(text_list *list);
void list_backend_pairs(text_list *list);

/* Ends the program if the backend is malformed. False, with the reason, if it cannot run here. */
bool probe_backend(const char *backend, splitscan_backend_info *info, splitscan_error *error);

/* What `auto` stands for on this machine. */
splitscan_backend_info default_backend(void);

/* What an `auto` backend chooses for these files with the cache as it is now, as "mmap+avx2" or "mmap+avx2,
 * read+avx2". To free; NULL if the files cannot be read. */
char *describe_choice(const char *backend, const workload *work);
