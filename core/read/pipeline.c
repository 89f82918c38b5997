#include "read/pipeline.h"

#include "read/signature.h"

#include <stdlib.h>

/* Below this, setting up and tearing down a mapping costs more than read() spends on copying. */
#define SMALLEST_AUTO_MAPPING ((int64_t)(2 * MIB))

static bool create_source(const text_pipeline *pipeline, source_slot *slot, splitscan_error *error) {
    source_settings settings = backend_settings(&pipeline->backend, slot->type);
    if (!slot->stream)
        slot->stream = slot->type->create(&settings, error);
    return slot->stream;
}

bool pipeline_init(text_pipeline *pipeline, const splitscan_options *options, splitscan_error *error) {
    *pipeline = (text_pipeline){.plain.type = &read_source, .memory.type = &memory_source};
    if (!backend_choose(options, &pipeline->backend, error) ||
        !codec_choose(options, &pipeline->codec_option, error))
        return false;
    pipeline->chosen.type = pipeline->backend.source->type;
    return create_source(pipeline, &pipeline->chosen, error);
}

static void destroy_stream(byte_stream **stream) {
    if (*stream)
        (*stream)->destroy(*stream);
    *stream = NULL;
}

void pipeline_destroy(text_pipeline *pipeline) {
    pipeline_disconnect(pipeline);
    destroy_stream(&pipeline->decoded.stream);
    destroy_stream(&pipeline->chosen.stream);
    destroy_stream(&pipeline->plain.stream);
    destroy_stream(&pipeline->memory.stream);
    free_huge_pages(pipeline->member.scratch.data, pipeline->member.scratch.capacity);
    free(pipeline->stored.carry.data);
    free(pipeline->decoded.carry.data);
}

static void detach_source(text_pipeline *pipeline) {
    if (pipeline->source && pipeline->source->type->detach)
        pipeline->source->type->detach(pipeline->source->stream);
    pipeline->source = NULL;
}

void pipeline_disconnect(text_pipeline *pipeline) {
    if (pipeline->codec && pipeline->decoder_type->detach)
        pipeline->decoder_type->detach(pipeline->decoded.stream);
    pipeline->codec = NULL;
    detach_source(pipeline);
    input_close(&pipeline->input);
}

static bool attach_slot(text_pipeline *pipeline, source_slot *slot, int64_t likely_end,
                        splitscan_error *error) {
    detach_source(pipeline);
    if (!create_source(pipeline, slot, error) ||
        !slot->type->attach(slot->stream, &pipeline->input, likely_end, error))
        return false;
    pipeline->source = slot;
    pipeline->stored.stream = slot->stream;
    return cursor_seek(&pipeline->stored, 0, error);
}

/* Page faults read a file from its device at half the rate of read(), and leave it cached in small folios,
 * which slows every later mapping too. */
static bool is_worth_mapping(const byte_input *input, int64_t start, int64_t end) {
    int64_t quarter = (end - start) / 4;
    return end - start >= SMALLEST_AUTO_MAPPING && input_is_cached(input, start + quarter) &&
           input_is_cached(input, end - quarter);
}

static bool attach_source(text_pipeline *pipeline, int64_t start, int64_t likely_end,
                          splitscan_error *error) {
    if (pipeline->input.kind == INPUT_MEMORY)
        return attach_slot(pipeline, &pipeline->memory, likely_end, error);
    bool automatic = pipeline->backend.automatic;
    if (pipeline->input.kind == INPUT_FILE &&
        (!automatic || is_worth_mapping(&pipeline->input, start, likely_end))) {
        if (attach_slot(pipeline, &pipeline->chosen, likely_end, error))
            return true;
        if (!automatic)
            return false;
        error_clear(error);
    }
    return attach_slot(pipeline, &pipeline->plain, likely_end, error);
}

static bool attach_codec(text_pipeline *pipeline, const codec_row *codec, int64_t start, int64_t likely_end,
                         splitscan_error *error) {
    if (!codec->type)
        return FAIL(error, UNAVAILABLE, "the %s codec is not built: it needs %s", codec->name, codec->needs);
    if (pipeline->decoder_type != codec->type)
        destroy_stream(&pipeline->decoded.stream);
    pipeline->decoder_type = codec->type;
    if (!pipeline->decoded.stream && !(pipeline->decoded.stream = codec->type->create(error)))
        return false;
    pipeline->codec = codec;
    codec_input input = {&pipeline->stored, start, likely_end, &pipeline->member};
    return codec->type->attach(pipeline->decoded.stream, &input, error) &&
           cursor_seek(&pipeline->decoded, 0, error);
}

static bool check_plain_head(text_pipeline *pipeline, bool default_terminators, splitscan_error *error) {
    return refuse_compressed(&pipeline->stored, error) &&
           (!default_terminators || refuse_wide_encoding(&pipeline->stored, error));
}

bool pipeline_connect(text_pipeline *pipeline, const char *path, int64_t start, int64_t likely_end,
                      bool default_terminators, splitscan_error *error) {
    const codec_row *codec = codec_of(&pipeline->codec_option, path);
    if (codec && !codec->splittable && (start > 0 || likely_end < pipeline->input.length))
        return FAIL(error, ARGUMENT, "%s data cannot be split: read the file whole", codec->name);
    bool check_head = !codec && pipeline->codec_option.by_suffix;
    /* Every split looks at the head of its file. A later one does so by a small read of its own. */
    if (check_head && start > 0 &&
        !(attach_slot(pipeline, &pipeline->plain, 0, error) &&
          check_plain_head(pipeline, default_terminators, error)))
        return false;
    if (!attach_source(pipeline, start, likely_end, error))
        return false;
    if (!codec)
        return !check_head || start > 0 || check_plain_head(pipeline, default_terminators, error);
    return attach_codec(pipeline, codec, start, likely_end, error) &&
           (start > 0 || !default_terminators || refuse_wide_encoding(&pipeline->decoded, error));
}

int64_t pipeline_locate(text_pipeline *pipeline, int64_t offset) {
    if (!pipeline->codec)
        return offset;
    if (!pipeline->codec->splittable)
        return offset == 0 ? 0 : UNBOUNDED;
    return pipeline->decoder_type->locate(pipeline->decoded.stream, offset);
}

bool pipeline_check(text_pipeline *pipeline, bool thorough, splitscan_error *error) {
    const source_slot *source = pipeline->source;
    return !source || !source->type->check || source->type->check(source->stream, thorough, error);
}
