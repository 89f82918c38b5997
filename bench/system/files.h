/* Opening and mapping the files under test. Failures end the program. */
#pragma once

#include <stddef.h>

int open_or_die(const char *path, int flags);

/* A read-only mapping of the first `size` bytes of a file. */
const char *map_file(const char *path, size_t size);
void unmap_file(const char *text, size_t size);
