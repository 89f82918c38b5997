/* Surviving SIGBUS in our own mappings, as splitscan.h describes. */
#pragma once

#include "support/memory.h"

typedef struct mapping_guard mapping_guard;

mapping_guard *guard_acquire(splitscan_error *error);
/* Accepts NULL. */
void guard_release(mapping_guard *guard);

/* From now on a fault in this mapping turns it into zeros, and the guard notes it. */
bool guard_watch(mapping_guard *guard, void *address, size_t length, splitscan_error *error);
/* Call before unmapping. */
void guard_unwatch(mapping_guard *guard);
bool guard_has_faulted(const mapping_guard *guard);
