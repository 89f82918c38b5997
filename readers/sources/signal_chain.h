/* Our place in the chain of SIGBUS handlers. */
#pragma once

#include "support/error.h"

/* Runs in the signal handler. True if the fault at this address has been dealt with. */
typedef bool fault_handler(const void *address);

/* Makes sure that faults reach `handler`, which is always the same. Every other SIGBUS goes on to the handler
 * that was in place before. */
bool receive_faults(fault_handler *handler, splitscan_error *error);
