/* Reading a part of a large input in place of the whole. */
#pragma once

#include "workload/workload.h"

/* Narrows the workload to parts spread evenly over the plan, of about `size` stored bytes together. */
void workload_sample(workload *work, uint64_t size);
uint64_t workload_stored_bytes(const workload *work);
