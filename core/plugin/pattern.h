/* The interface of the engine that matches a record's first line. */
#pragma once

#include "support/error.h"

typedef enum {
    MATCH_NO,
    MATCH_YES,
    MATCH_NEEDS_MORE, /* of the line */
    MATCH_TOO_COSTLY
} match_outcome;

typedef struct compiled_pattern compiled_pattern;

typedef struct {
    compiled_pattern *(*compile)(const char *pattern, splitscan_error *error);
    void (*destroy)(compiled_pattern *self);
    /* Whether it matches from the first byte of a line, of which these bytes are all or only the start. The
     * time is at most linear in their number. */
    match_outcome (*match)(compiled_pattern *self, const uint8_t *line, size_t length, bool is_whole);
} pattern_engine;

/* NULL if it was left out of the build. */
extern const pattern_engine *const built_pattern_engine;
