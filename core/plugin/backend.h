/* The source, scanner and settings that a backend string stands for. */
#pragma once

#include "plugin/registry.h"

typedef struct {
    const source_row *source;
    const scanner_row *scanner;
    source_settings settings; /* as given: 0 leaves a setting to the source */
    unsigned threads;         /* as given */
    bool automatic;
} backend_choice;

/* Fails for a source or scanner that is not built, or that the CPU cannot run. */
bool backend_choose(const splitscan_options *options, backend_choice *backend, splitscan_error *error);
source_settings backend_settings(const backend_choice *backend, const source_type *source);
/* Stores 0 where neither the options nor the backend ask for a number. */
bool asked_threads(const splitscan_options *options, unsigned *threads, splitscan_error *error);
