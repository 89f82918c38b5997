/* Stacking decoders, each chosen by what the one before it yields. */
#include "stages.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool stages_init(stage_list *list, const splitscan_options *options, job_thread *thread,
                 splitscan_error *error) {
    list->thread = thread;
    list->goes_by_name = options->record_length;
    for (size_t i = 0; i < MAX_STAGES; i++)
        list->stages[i].claim.owner = list->stages[i].output.claim.owner = thread;
    if (!codec_choose(options, &list->codec_option, error))
        return false;
    if (!options->encoding)
        return true;
    iconv_t converter;
    if (!open_converter(options->encoding, &converter, error))
        return false;
    iconv_close(converter);
    list->encoding_option = strdup(options->encoding);
    return list->encoding_option || FAIL_MEMORY(error);
}

static void destroy_decoder(decoding_stage *stage) {
    if (stage->output.stream)
        stage->output.stream->destroy(stage->output.stream);
    stage->output.stream = NULL;
}

void stages_disconnect(stage_list *list) {
    for (; list->count; list->count--) {
        decoding_stage *stage = &list->stages[list->count - 1];
        if (stage->type->detach)
            stage->type->detach(stage->output.stream);
        if (stage->claim.size)
            destroy_decoder(stage);
        claim_release(&stage->claim);
        cursor_trim(&stage->output);
    }
}

void stages_destroy(stage_list *list) {
    for (size_t i = 0; i < MAX_STAGES; i++) {
        destroy_decoder(&list->stages[i]);
        free(list->stages[i].output.carry.data);
    }
    free(list->encoding_option);
}

static void describe_stage(stage_list *list, const char *name) {
    size_t used = list->count ? strlen(list->description) : 0;
    snprintf(list->description + used, sizeof list->description - used, "%s%s", used ? "+" : "", name);
}

bool stages_add(stage_list *list, stream_format format, const stored_range *range, splitscan_error *error) {
    const codec_type *type = format.codec ? format.codec->type : &encoding_codec;
    if (!type)
        return FAIL(error, UNAVAILABLE, "the %s codec is not built: it needs %s", format.name,
                    format.codec->needs);
    if (format.codec && list->count == SPLITSCAN_MAX_CODECS)
        return FAIL(error, LIMIT, "it is compressed more than %d times over: unpack its outer layer first",
                    SPLITSCAN_MAX_CODECS);
    decoding_stage *stage = &list->stages[list->count];
    if (stage->type != type)
        destroy_decoder(stage);
    stage->format = format;
    stage->type = type;
    if (!stage->output.stream)
        stage->output.stream = type->create(error);
    if (!stage->output.stream)
        return false;
    codec_input input = {
        format.name,  stages_output(list, range->cursor),          list->count ? NULL : range->input,
        range->start, list->count ? UNBOUNDED : range->likely_end, list->thread,
        &stage->claim};
    describe_stage(list, format.name);
    list->count++;
    return type->attach(stage->output.stream, &input, error) && cursor_seek(&stage->output, 0, error);
}

static stream_hints hints_after(const stage_list *list, const char *path, size_t stages) {
    stream_hints hints = {&list->codec_option, list->encoding_option, path,
                          strlen(path),        stages == 0,           list->goes_by_name};
    for (size_t i = 0; i < stages; i++) {
        const char *dot = memrchr(path, '.', hints.path_length);
        hints.path_length = dot ? (size_t)(dot - path) : 0;
    }
    return hints;
}

/* A codec may fail soon after the text of its first records, so only stored bytes are waited for. */
static bool read_next_head(stage_list *list, const stored_range *range, stream_head *head,
                           splitscan_error *error) {
    *head = (stream_head){.bytes = (const uint8_t *)"", .delimiter = range->delimiter};
    stream_hints hints = hints_after(list, range->path, list->count);
    return !needs_head(&hints) ||
           read_head(stages_output(list, range->cursor), !range->is_live && list->count == 0, head, error);
}

static bool sniff_next(const stage_list *list, const char *path, stream_head head, stream_format *format,
                       splitscan_error *error) {
    stream_hints hints = hints_after(list, path, list->count);
    if (sniff(head, &hints, format, error))
        return true;
    if (list->count)
        error_prefix(error, "inside %s", list->description);
    return false;
}

bool stages_connect(stage_list *list, const stored_range *range, splitscan_error *error) {
    stream_format format;
    do {
        stream_head head;
        if (!read_next_head(list, range, &head, error) ||
            !sniff_next(list, range->path, head, &format, error))
            return false;
        if (format.name && !stages_add(list, format, range, error))
            return false;
    } while (format.codec);
    return true;
}

bool stages_would_be_none(const stage_list *list, const char *path, stream_head head) {
    stream_hints hints = hints_after(list, path, 0);
    stream_format format;
    splitscan_error error;
    return sniff(head, &hints, &format, &error) && !format.name;
}

/* The blocks can be read apart only if they hold the text itself. Damage to the first block is for the first
 * range to report. */
static bool examine_blocks(stage_list *list, stream_format outer, const stored_range *range,
                           later_range_kind *kind, splitscan_error *error) {
    stored_range first = *range;
    first.start = first.likely_end = 0;
    stream_head head;
    stream_format inner = {0};
    if (stages_add(list, outer, &first, error) && read_next_head(list, range, &head, error))
        sniff_next(list, range->path, head, &inner, error);
    else if (error->status == SPLITSCAN_ERROR_DATA)
        error_clear(error);
    stages_disconnect(list);
    *kind = inner.name ? LATER_RANGE_EMPTY : LATER_RANGE_BLOCKS;
    return error->status == SPLITSCAN_OK;
}

bool stages_examine(stage_list *list, const stored_range *range, later_range_kind *kind,
                    stream_format *format, splitscan_error *error) {
    stream_head head;
    if (!read_next_head(list, range, &head, error) || !sniff_next(list, range->path, head, format, error))
        return false;
    *kind = format->name ? LATER_RANGE_EMPTY : LATER_RANGE_PLAIN;
    return !format->codec || !format->codec->splittable || examine_blocks(list, *format, range, kind, error);
}

bool stages_have_blocks(const stage_list *list) {
    return list->count == 1 && list->stages[0].type->locate;
}

int64_t stages_locate(const stage_list *list, int64_t offset) {
    const decoding_stage *outer = list->stages;
    if (list->count == 0)
        return offset;
    return stages_have_blocks(list) ? outer->type->locate(outer->output.stream, offset) : UNBOUNDED;
}
