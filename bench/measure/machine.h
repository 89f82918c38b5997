/* What a result file says of the machine and the build. It holds no host name and no path. */
#pragma once

#include <jansson.h>
#include <stdint.h>

#include <splitscan.h>

/* `path` lies on the file system under test. */
json_t *describe_machine(const char *path);

/* Well above the last-level cache. */
uint64_t default_data_size(void);

/* $SPLITSCAN_COMMIT, or else the commit of the Git checkout around the current directory, with "-dirty" if
 * that has changes. A text to free, or NULL. */
char *current_commit(void);
