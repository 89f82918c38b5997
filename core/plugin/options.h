/* Turning the caller's options into rows of the tables. */
#pragma once

#include "plugin/registry.h"

typedef struct {
    const source_row *source;
    const scanner_row *scanner;
    source_settings settings; /* as given: 0 leaves a setting to the source */
    unsigned threads;         /* as given */
    bool automatic;
} backend_choice;

splitscan_options options_or_defaults(const splitscan_options *options);

/* Fails for a source or scanner that is not built, or that the CPU cannot run. */
bool backend_choose(const splitscan_options *options, backend_choice *backend, splitscan_error *error);
source_settings backend_settings(const backend_choice *backend, const source_type *source);
bool job_thread_count(const splitscan_options *options, unsigned *threads, splitscan_error *error);

typedef struct {
    bool by_suffix;
    const codec_row *row; /* otherwise; NULL for "none" */
} codec_choice;

bool codec_choose(const splitscan_options *options, codec_choice *codec, splitscan_error *error);
/* NULL for plain text. */
const codec_row *codec_of(const codec_choice *codec, const char *path);
