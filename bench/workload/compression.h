/* The ways in which a dataset can be stored compressed. A dataset's name with the suffix, as log.gz, asks for
 * one. */
#pragma once

#include <stdbool.h>

typedef struct {
    const char *suffix;
    const char *tool; /* `tool options FILE` prints it */
    const char *options;
    bool has_codec; /* the library was built to read it */
} compression;

extern const compression gzip_member, bgzf_blocks, zstd_frame, zstd_frames, bzip2_stream;

/* NULL if there is none with exactly this suffix. */
const compression *compression_find(const char *suffix);

/* Why such a file cannot be made or read here, as a text to free, or NULL. */
char *compression_problem(const compression *form);
