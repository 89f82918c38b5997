/* How many threads to start. */
#pragma once

#include <stddef.h>

/* At least 1, and no more than are `useful`. If `asked` is 0, the CPUs that the process may use are counted,
 * within the quota of its control group. */
unsigned threads_to_use(unsigned asked, size_t useful);
