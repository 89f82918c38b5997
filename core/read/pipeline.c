/* Choosing the source for an input, and connecting the stages to it. */
#include "pipeline.h"

#include "changes.h"
#include "mapping_cost.h"

#include <linux/magic.h>

#include <stdio.h>
#include <stdlib.h>

/* read() delivers a record that is longer than its buffer by a second copy, into memory that must first be
 * cleared. From about this size on, even a mapping of small pages is faster. */
#define LONG_CARRY ((int64_t)MIB)

static bool create_source(const text_pipeline *pipeline, source_slot *slot, splitscan_error *error) {
    source_settings settings = backend_settings(&pipeline->backend, slot->type);
    if (!slot->stream)
        slot->stream = slot->type->create(&settings, error);
    return slot->stream;
}

bool pipeline_init(text_pipeline *pipeline, const splitscan_options *options, splitscan_error *error) {
    pipeline->plain = (source_slot){"read", &read_source, NULL};
    pipeline->memory = (source_slot){"memory", &memory_source, NULL};
    pipeline->stored.claim.owner = &pipeline->thread;
    pipeline->thread.is_cancelled = options->is_cancelled;
    pipeline->thread.context = options->context;
    pipeline->never_map = options->never_map;
    if (!backend_choose(options, &pipeline->backend, error) ||
        !stages_init(&pipeline->stages, options, &pipeline->thread, error))
        return false;
    pipeline->chosen = (source_slot){pipeline->backend.source->name, pipeline->backend.source->type, NULL};
    return create_source(pipeline, &pipeline->chosen, error);
}

static void destroy_stream(byte_stream **stream) {
    if (*stream)
        (*stream)->destroy(*stream);
    *stream = NULL;
}

void pipeline_destroy(text_pipeline *pipeline) {
    pipeline_disconnect(pipeline);
    stages_destroy(&pipeline->stages);
    destroy_stream(&pipeline->chosen.stream);
    destroy_stream(&pipeline->plain.stream);
    destroy_stream(&pipeline->memory.stream);
    free_huge_pages(pipeline->thread.member.scratch.data, pipeline->thread.member.scratch.capacity);
    free(pipeline->stored.carry.data);
}

static void detach_source(text_pipeline *pipeline) {
    if (pipeline->source && pipeline->source->type->detach)
        pipeline->source->type->detach(pipeline->source->stream);
    pipeline->source = NULL;
    pipeline->may_map_later = false;
}

void pipeline_disconnect(text_pipeline *pipeline) {
    stages_disconnect(&pipeline->stages);
    pipeline->is_empty = false;
    detach_source(pipeline);
    cursor_trim(&pipeline->stored);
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

/* On tmpfs a page fault fills a hole, and the memory stays with the file. */
static bool has_holes_in_memory(const byte_input *input) {
    return input->at_open.stored_size < input->at_open.length && input_file_system(input) == TMPFS_MAGIC;
}

static source_slot *choose_source(text_pipeline *pipeline) {
    const byte_input *input = &pipeline->input;
    if (input->kind != INPUT_FILE)
        return input->kind == INPUT_MEMORY ? &pipeline->memory : &pipeline->plain;
    if (pipeline->backend.automatic && pipeline->never_map)
        return &pipeline->plain;
    return pipeline->chosen.type->has_faulted && has_holes_in_memory(input) ? &pipeline->plain
                                                                            : &pipeline->chosen;
}

/* A file that one read() takes whole cannot change under us. That spares small files three system calls. */
static bool is_one_read(const text_pipeline *pipeline, const stored_range *range) {
    return pipeline->source->type == &read_source && range->start == 0 &&
           range->likely_end == pipeline->input.length &&
           (size_t)range->likely_end <= backend_settings(&pipeline->backend, &read_source).buffer;
}

/* Attaches the mapping source. Returns the start of the mapping, which is its first window, or NULL. */
static const uint8_t *attach_mapping(text_pipeline *pipeline) {
    splitscan_error ignored;
    bool is_mapped = attach_slot(pipeline, &pipeline->chosen, pipeline->likely_end, &ignored) &&
                     cursor_extend(&pipeline->stored, 0, &ignored);
    return is_mapped ? pipeline->stored.data : NULL;
}

static bool attach_faster_source(text_pipeline *pipeline, int64_t start, splitscan_error *error) {
    const byte_input *input = &pipeline->input;
    int64_t end = MIN(pipeline->likely_end, input->length);
    const uint8_t *mapping = may_be_cheap_to_map(input, start, end) ? attach_mapping(pipeline) : NULL;
    bool is_cheap = mapping && is_cheap_to_map(input, mapping, start, end);
    bool attached = is_cheap || attach_slot(pipeline, &pipeline->plain, pipeline->likely_end, error);
    pipeline->may_map_later = !is_cheap;
    return attached;
}

static bool attach_source(text_pipeline *pipeline, const stored_range *range, splitscan_error *error) {
    source_slot *slot = choose_source(pipeline);
    pipeline->likely_end = range->likely_end;
    bool attached = pipeline->backend.automatic && slot == &pipeline->chosen
                        ? attach_faster_source(pipeline, range->start, error)
                        : attach_slot(pipeline, slot, range->likely_end, error);
    return attached && (is_one_read(pipeline, range) || watch_for_changes(&pipeline->input, error));
}

/* A later range looks at the head of its file by a small read of its own. */
static bool connect_later(text_pipeline *pipeline, const stored_range *range, splitscan_error *error) {
    later_range_kind kind;
    stream_format format;
    if (!attach_slot(pipeline, &pipeline->plain, 0, error) ||
        !stages_examine(&pipeline->stages, range, &kind, &format, error))
        return false;
    pipeline->is_empty = kind == LATER_RANGE_EMPTY;
    if (pipeline->is_empty) {
        snprintf(pipeline->stages.description, sizeof pipeline->stages.description, "%s", format.name);
        return true;
    }
    return attach_source(pipeline, range, error) &&
           (kind == LATER_RANGE_PLAIN || stages_add(&pipeline->stages, format, range, error));
}

bool pipeline_connect(text_pipeline *pipeline, stored_range range, bool is_known_plain,
                      splitscan_error *error) {
    pipeline->input.thread = &pipeline->thread;
    range.cursor = &pipeline->stored;
    range.is_live = pipeline->input.length == UNBOUNDED;
    if (is_known_plain)
        return attach_source(pipeline, &range, error);
    if (range.start > 0)
        return connect_later(pipeline, &range, error);
    return attach_source(pipeline, &range, error) && stages_connect(&pipeline->stages, &range, error);
}

bool pipeline_map_long_carry(text_pipeline *pipeline, splitscan_error *error) {
    byte_cursor *stored = &pipeline->stored;
    int64_t start = stored->start;
    int64_t end = stored->end;
    if (!pipeline->may_map_later || end - start < LONG_CARRY || stored->data != stored->carry.data ||
        pipeline->input.length - end < LONG_CARRY)
        return true;
    const uint8_t *mapping = attach_mapping(pipeline);
    bool is_cached = mapping && is_range_cached(&pipeline->input, mapping, end, pipeline->input.length);
    return (is_cached || attach_slot(pipeline, &pipeline->plain, pipeline->likely_end, error)) &&
           cursor_seek(stored, start, error) && cursor_need(stored, start, end, error);
}

bool pipeline_check(text_pipeline *pipeline, bool thorough, splitscan_error *error) {
    const source_slot *source = pipeline->source;
    bool has_faulted = source && source->type->has_faulted && source->type->has_faulted(source->stream);
    if ((thorough || has_faulted) && !check_unchanged(&pipeline->input, error))
        return false;
    return !has_faulted ||
           FAIL(error, CHANGED, "the file was truncated while it was read, or its device failed");
}
