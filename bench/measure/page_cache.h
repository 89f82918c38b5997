/* What the page cache holds of a workload's files. */
#pragma once

#include "workload/workload.h"

/* From 0 to 1, found without reading. Negative where the kernel will not tell: it does only for files that
 * the user owns or may write. Also negative for files that are all holes. */
double resident_share(const workload *work);

/* "small", "large" or "mixed": the pages in which the cache holds the first file, which must be warm. NULL
 * where that cannot be told. */
const char *page_kind(const workload *work);

/* Ends the program if the files could not be dropped from the cache, or that could not be confirmed. */
void check_can_evict(const workload *work);

/* Drops those files, and no others, from the cache. Ends the program unless they are then seen to be gone. */
void evict(const workload *work);
/* The same, but it returns the message, to free, or NULL. */
char *try_evict(const workload *work);
