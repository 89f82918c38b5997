/* Opening and mapping the files under test. Failures end the program. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

int open_or_die(const char *path, int flags);

bool file_has_grown(const char *path, size_t size);

typedef struct {
    size_t start;
    size_t end;
} byte_range;

/* The first whole pages at or after `from` that are not a hole, cut off at `size`. Empty if there are none.
 */
byte_range next_data(int descriptor, size_t from, size_t size);

/* A read-only mapping of the first `size` bytes of a file, one at a time. Until it is unmapped, touching what
 * was cut from the file ends the program with a message. */
const char *map_file(const char *path, size_t size);
void unmap_file(const char *text, size_t size);
