/* What the library's own jobs need beyond the public calls. */
#pragma once

#include "read/reader.h"

/* In a callback: the reader whose batches the worker gets. */
splitscan_reader *worker_reader(const splitscan_worker *worker);
