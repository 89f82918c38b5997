/* A range at 0 reads on from its leading records. A later one first reads those, to learn where they end. */
#include "range_start.h"

static bool is_one_range(const text_pipeline *pipeline, const record_cutter *cutter) {
    return pipeline->stages.count && cutter->format->needs_true_offsets;
}

int64_t end_in_text(const text_pipeline *pipeline, const record_cutter *cutter, int64_t end) {
    return is_one_range(pipeline, cutter) ? UNBOUNDED : stages_locate(&pipeline->stages, end);
}

/* By reads of just that size, where the source would read ahead. */
static bool peek_stored(void *context, text_span *span, uint8_t *target, splitscan_error *error) {
    const byte_input *input = context;
    if (thread_is_cancelled(input->thread))
        return FAIL_CANCELLED(error);
    int64_t end = span->end;
    span->start = span->end = MAX(span->start, 0);
    for (size_t got = 1; got && span->end < end; span->end += (int64_t)got)
        if (!input_read(input, span->end, target + (span->end - span->start), (size_t)(end - span->end), &got,
                        error))
            return false;
    return true;
}

static bool peek_decoded(void *context, text_span *span, uint8_t *target, splitscan_error *error) {
    byte_cursor *text = context;
    if (!cursor_seek(text, span->start, error))
        return false;
    span->start = text->start;
    if (!cursor_need(text, span->start, span->end, error))
        return false;
    span->end = MAX(MIN(span->end, text->end), span->start);
    memcpy(target, cursor_at(text, span->start), (size_t)(span->end - span->start));
    return true;
}

static bool connect_at(const range_start *range, int64_t start, int64_t likely_end, splitscan_error *error) {
    text_pipeline *pipeline = range->pipeline;
    record_cutter *cutter = range->cutter;
    stored_range stored = {.path = cutter->batch.path,
                           .start = start,
                           .likely_end = likely_end,
                           .delimiter = cutter->delimiter,
                           .input = &pipeline->input};
    if (!pipeline_connect(pipeline, stored, range->shared && range->shared->is_plain, error))
        return false;
    pipeline->is_empty |= start > 0 && is_one_range(pipeline, cutter);
    cutter->text = stages_output(&pipeline->stages, &pipeline->stored);
    cutter->peek = pipeline->stages.count ? peek_decoded : peek_stored;
    cutter->peek_context = pipeline->stages.count ? (void *)cutter->text : &pipeline->input;
    cutter->start = pipeline->stages.count ? 0 : start;
    cutter->end = end_in_text(pipeline, cutter, range->end);
    return true;
}

static bool has_leading_records(const range_start *range) {
    return range->leading->skip || range->leading->wants_header;
}

static bool start_at_beginning(const range_start *range, int64_t likely_end, splitscan_error *error) {
    record_cutter *cutter = range->cutter;
    range->leading->header.data = NULL;
    *range->memo = new_memo(range->memo->plan_serial, range->memo->file);
    if (!connect_at(range, 0, likely_end, error) || !cutter->format->start_at_record(cutter, 0, error))
        return false;
    return !has_leading_records(range) || (pass_leading_records(range->leading, cutter, error) &&
                                           pipeline_check(range->pipeline, false, error));
}

/* Stores the deciding byte of the first record after the leading ones, as a position in the range's text. */
static bool find_first_deciding_byte(const range_start *range, int64_t *position, splitscan_error *error) {
    stage_list *stages = &range->pipeline->stages;
    *position = range->memo->first_deciding_byte;
    if (*position != -UNBOUNDED || !has_leading_records(range))
        return true;
    if (!start_at_beginning(range, 0, error))
        return false;
    *position = range->cutter->record_start - range->cutter->lead;
    if (stages->count)
        *position -= stages_locate(stages, range->start);
    else
        range->memo->first_deciding_byte = *position;
    stages_disconnect(stages);
    return true;
}

static bool start_later(const range_start *range, splitscan_error *error) {
    record_cutter *cutter = range->cutter;
    int64_t first_deciding_byte;
    if (!find_first_deciding_byte(range, &first_deciding_byte, error) ||
        !connect_at(range, range->start, range->likely_end, error))
        return false;
    if (range->pipeline->is_empty)
        return true;
    if (first_deciding_byte >= cutter->start) {
        cutter->start = first_deciding_byte;
        return cutter->format->start_later(cutter, (scan_place){.position = first_deciding_byte}, error);
    }
    if (range->cut && cutter->format->map_states)
        return cut_find_state(range->cut, cutter, error) &&
               cutter->format->start_later(cutter, range->cut->place, error);
    bool is_remembered = !range->pipeline->stages.count && range->memo->place.position <= cutter->start;
    return cutter->format->start_later(cutter, is_remembered ? range->memo->place : NO_PLACE, error);
}

bool start_range(const range_start *range, splitscan_error *error) {
    const byte_input *input = &range->pipeline->input;
    range->cutter->batch.is_live = input->kind == INPUT_CALLBACK
                                       ? input->length == UNBOUNDED
                                       : input->kind == INPUT_STREAM && input->at_open.kind == FILE_PIPE;
    return range->start == 0 ? start_at_beginning(range, range->likely_end, error)
                             : start_later(range, error);
}
