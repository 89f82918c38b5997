/* How many threads can run at once. */
#pragma once

/* 1 to SPLITSCAN_MAX_THREADS. */
unsigned usable_cpus(void);
