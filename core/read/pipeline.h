/* The way from an input to its text: a source, and then the decoding stages. The sources are kept from one
 * input to the next. */
#pragma once

#include "input.h"
#include "plugin/backend.h"
#include "stages.h"

typedef struct {
    const char *name;
    const source_type *type;
    byte_stream *stream; /* NULL until first used */
} source_slot;

typedef struct {
    backend_choice backend;
    bool never_map;
    job_thread thread;

    byte_input input;
    source_slot chosen; /* the backend's own, for regular files */
    source_slot plain;
    source_slot memory;
    source_slot *source; /* the one in use, or NULL */
    int64_t likely_end;
    bool may_map_later; /* "auto" chose read() for speed alone */
    byte_cursor stored;
    stage_list stages;
    bool is_empty; /* the range starts late in a file that cannot be split */
} text_pipeline;

bool pipeline_init(text_pipeline *pipeline, const splitscan_options *options, splitscan_error *error);
void pipeline_destroy(text_pipeline *pipeline);

/* Connects to `input`, which the caller has opened. It fills in the range's cursor and `is_live`. For a range
 * at 0 the text then stands at 0; otherwise it needs a seek. */
bool pipeline_connect(text_pipeline *pipeline, stored_range range, bool is_known_plain,
                      splitscan_error *error);
/* Also closes the input. */
void pipeline_disconnect(text_pipeline *pipeline);

/* Call it while no batch is held. If read() has had to copy a long record or large compressed parts of a
 * cached file, "auto" maps the rest. The view keeps its bytes, at another address. */
bool pipeline_map_long_carry(text_pipeline *pipeline, splitscan_error *error);

/* Fails if bytes that were delivered have gone bad since. Only a `thorough` check may cost a system call. */
bool pipeline_check(text_pipeline *pipeline, bool thorough, splitscan_error *error);
