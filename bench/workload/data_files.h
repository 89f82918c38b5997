/* Generated datasets on disk. They are kept from run to run, in a folder that chooses the device under test.
 * Paths that calls return are to be freed. Failures end the program. */
#pragma once

#include "datasets.h"
#include "workload/compression.h"

#define DEFAULT_SEED 1

/* Ends the program, naming the choices, if there is none of that name. */
const dataset *dataset_named(const char *name);

/* `folder` may be NULL, for the user's cache folder. It is made if need be. Call this once: it waits until no
 * other run uses the folder, since each would replace and evict the other's files. */
char *data_folder(const char *folder);

void write_dataset(const char *path, const dataset *data, uint64_t size, uint64_t seed);

/* `form` is NULL for plain text. A compressed file lies beside the plain one, whose path it extends by the
 * suffix. */
char *data_file(const char *folder, const dataset *data, uint64_t size, const compression *form);
/* A directory beside the file, with `count` links to it. */
char *directory_of_links(const char *file, unsigned count);
/* A directory of `count` files of at most `size` bytes, a thousand to a subdirectory, that end with a record.
 */
char *small_data_files(const char *folder, const dataset *data, size_t count, size_t size);

/* As "4K" or "512M", where that is exact. */
char *format_size(uint64_t size);
