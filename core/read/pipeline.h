/* The way from an input to its text: a source, and a codec where the input is compressed. Sources and the
 * codec are kept from one input to the next. */
#pragma once

#include "plugin/backend.h"

typedef struct {
    const source_type *type;
    byte_stream *stream; /* NULL until first used */
} source_slot;

typedef struct {
    backend_choice backend;
    codec_choice codec_option;
    queue_member member;

    byte_input input;
    source_slot chosen; /* the backend's own, for regular files */
    source_slot plain;
    source_slot memory;
    source_slot *source; /* the one in use, or NULL */
    byte_cursor stored;

    const codec_row *codec;         /* in use, or NULL */
    const codec_type *decoder_type; /* of the stream behind `decoded` */
    byte_cursor decoded;
} text_pipeline;

bool pipeline_init(text_pipeline *pipeline, const splitscan_options *options, splitscan_error *error);
void pipeline_destroy(text_pipeline *pipeline);

/* Connects the stages to `input`, which the caller has opened, for a split that starts at `start`. For a
 * split at 0 the text then stands at 0; otherwise it needs a seek. */
bool pipeline_connect(text_pipeline *pipeline, const char *path, int64_t start, int64_t likely_end,
                      bool default_terminators, splitscan_error *error);
/* Also closes the input. */
void pipeline_disconnect(text_pipeline *pipeline);

static inline byte_cursor *pipeline_text(text_pipeline *pipeline) {
    return pipeline->codec ? &pipeline->decoded : &pipeline->stored;
}

/* The position in the text at which a split that starts at this stored offset begins. May be UNBOUNDED. */
int64_t pipeline_locate(text_pipeline *pipeline, int64_t offset);

/* Fails if bytes that were delivered have gone bad since. */
bool pipeline_check(text_pipeline *pipeline, bool thorough, splitscan_error *error);
