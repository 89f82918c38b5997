/* The public reader: it takes the pipeline and the cutter through one range after another. */
#include "read/reader.h"

#include "planned_input.h"
#include "plugin/options.h"
#include "range_start.h"
#include "support/cpus.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef enum {
    READER_UNSTARTED,
    READER_READING,
    READER_ENDED,
    READER_FAILED
} reader_state;

struct splitscan_reader {
    reader_state state;
    text_pipeline pipeline;
    record_cutter *cutter;
    char *own_path;
    leading_records leading;
    bool has_started_file; /* so the header is this file's */
    bool is_header_new;

    const splitscan_plan *plan; /* NULL for a split made by hand */
    plan_part part;
    size_t range; /* the index in the plan of the one being read */
    file_memo memo;
    text_piece piece; /* in place of the pipeline, for a piece of a shared text */
    byte_cursor piece_text;

    int64_t start; /* of the range, in stored bytes */
    int64_t end;
    bool has_delivered;          /* records of the file being read */
    splitscan_progress progress; /* without the range being read */

    splitscan_error failure;
};

splitscan_reader *splitscan_reader_new(const splitscan_options *options, splitscan_error *error) {
    splitscan_options chosen;
    splitscan_reader *reader =
        options_take(options, &chosen, error) ? allocate(1, sizeof *reader, error) : NULL;
    if (!reader)
        return NULL;
    reader->leading = (leading_records){.skip = chosen.skip, .wants_header = chosen.header};
    if (pipeline_init(&reader->pipeline, &chosen, error))
        reader->cutter = cutter_create(&chosen, reader->pipeline.backend.scanner->type, error);
    if (reader->cutter)
        return reader;
    splitscan_close(reader);
    return NULL;
}

void splitscan_close(splitscan_reader *reader) {
    if (!reader)
        return;
    if (reader->cutter)
        reader->cutter->format->destroy(reader->cutter);
    pipeline_destroy(&reader->pipeline);
    free(reader->piece.rest.data);
    free(reader->piece_text.carry.data);
    free(reader->leading.header_bytes.data);
    free(reader->own_path);
    free(reader);
}

splitscan_status splitscan_backend_probe(const splitscan_options *options, splitscan_backend_info *info,
                                         splitscan_error *error) {
    splitscan_options chosen;
    if (!options_take(options, &chosen, error))
        return error->status;
    splitscan_reader *reader = splitscan_reader_new(&chosen, error);
    if (reader && asked_threads(&chosen, &info->threads, error)) {
        info->threads = threads_to_use(info->threads, SPLITSCAN_MAX_THREADS);
        const backend_choice *backend = &reader->pipeline.backend;
        source_settings settings = backend_settings(backend, backend->source->type);
        info->source = backend->source->name;
        info->scanner = backend->scanner->name;
        info->buffer = settings.buffer;
        info->depth = settings.depth;
    }
    splitscan_close(reader);
    return error->status;
}

job_thread *reader_thread(splitscan_reader *reader) {
    return &reader->pipeline.thread;
}

const byte_window *reader_window(const splitscan_reader *reader) {
    return &reader->cutter->text->window;
}

void reader_stop(splitscan_reader *reader) {
    piece_stop(&reader->piece);
    cursor_trim(&reader->piece_text);
    pipeline_disconnect(&reader->pipeline);
}

static void reset(splitscan_reader *reader, splitscan_error *error) {
    error_clear(error);
    reader_stop(reader);
    reader->state = READER_READING;
    reader->plan = NULL;
    reader->start = reader->end = 0;
    reader->progress = (splitscan_progress){0};
    reader->piece.stored_done = 0;
    reader->has_delivered = reader->has_started_file = false;
    reader->cutter->skipped = 0;
    reader->cutter->batch = (splitscan_batch){0};
}

static void keep_failure(splitscan_reader *reader, splitscan_error *error) {
    if (reader->cutter->batch.path)
        error_prefix(error, "%s", reader->cutter->batch.path);
    reader->state = READER_FAILED;
    reader->failure = *error;
}

static splitscan_status fail_reader(splitscan_reader *reader, splitscan_error *error) {
    /* A file that has changed is the true cause of whatever its new bytes led to. */
    splitscan_error change;
    if (!pipeline_check(&reader->pipeline, true, &change) && change.status == SPLITSCAN_ERROR_CHANGED)
        *error = change;
    keep_failure(reader, error);
    reader_stop(reader);
    return error->status;
}

bool reader_confirm(splitscan_reader *reader) {
    splitscan_error error;
    /* The caller may hold a batch, so the input stays connected. */
    if (reader->state == READER_READING && !pipeline_check(&reader->pipeline, true, &error))
        keep_failure(reader, &error);
    return reader->state != READER_FAILED || reader->failure.status != SPLITSCAN_ERROR_CHANGED ||
           !reader->has_delivered;
}

bool reader_finds_plain(const splitscan_reader *reader, const byte_input *input, const char *path) {
    uint8_t bytes[HEAD_SIZE];
    stream_head head = {bytes, MIN(sizeof bytes, (size_t)input->length), reader->cutter->delimiter};
    splitscan_error error;
    return input_peek(input, 0, bytes, head.length, &error) &&
           stages_would_be_none(&reader->pipeline.stages, path, head);
}

bool reader_finds_cut_cheap(const splitscan_reader *reader, const byte_input *input, int64_t position) {
    const record_cutter *cutter = reader->cutter;
    uint8_t around[2 * MAX_CUT_REACH];
    int64_t from = position - (int64_t)cutter->cut_reach;
    splitscan_error error;
    return !cutter->cut_reach ||
           (from >= 0 && input_peek(input, from, around, 2 * cutter->cut_reach, &error) &&
            cutter->format->is_cheap_cut(cutter, around));
}

shared_file *reader_shared_file(const splitscan_reader *reader) {
    if (!reader->plan)
        return NULL;
    const planned_range *ranges = reader->plan->ranges;
    const plan_part *part = &reader->part;
    if (part->last_file && ranges[reader->range].file == ranges[part->last].file)
        return part->last_file;
    return ranges[reader->range].file == ranges[part->first].file ? part->first_file : NULL;
}

static bool start_on_input(splitscan_reader *reader, int64_t likely_end, splitscan_error *error) {
    bool is_first = reader->plan && reader->range == reader->part.first;
    range_start range = {.pipeline = &reader->pipeline,
                         .cutter = reader->cutter,
                         .leading = &reader->leading,
                         .memo = &reader->memo,
                         .shared = reader_shared_file(reader),
                         .cut = is_first ? reader->part.cut : NULL,
                         .start = reader->start,
                         .end = reader->end,
                         .likely_end = likely_end};
    return reader->is_header_new = reader->has_started_file = start_range(&range, error);
}

static int64_t part_range_end(const splitscan_reader *reader, size_t index) {
    const planned_range *range = &reader->plan->ranges[index];
    return index == reader->part.last ? reader->part.end : range->start + range->length;
}

static bool continues_file(const splitscan_reader *reader, size_t index) {
    const planned_range *ranges = reader->plan->ranges;
    return index > reader->part.first && index <= reader->part.last &&
           ranges[index].file == ranges[index - 1].file;
}

bool reader_skip_file(const splitscan_reader *reader, plan_part *part) {
    if (!reader->plan)
        return false;
    *part = reader->part;
    part->first = reader->range + 1;
    while (continues_file(reader, part->first))
        part->first++;
    if (part->first > part->last)
        return false;
    part->start = reader->plan->ranges[part->first].start;
    part->first_file = NULL;
    return true;
}

static bool open_planned_file(splitscan_reader *reader, planned_file *file, splitscan_error *error) {
    byte_input *input = &reader->pipeline.input;
    const shared_file *shared = reader_shared_file(reader);
    if (!shared)
        return open_as_planned(input, file, error);
    *input = shared->input;
    input->is_borrowed = true;
    return true;
}

static bool start_planned_range(splitscan_reader *reader, size_t index, splitscan_error *error) {
    const planned_range *range = &reader->plan->ranges[index];
    planned_file *file = &reader->plan->files[range->file];
    record_cutter *cutter = reader->cutter;
    reader->range = index;
    reader->start = index == reader->part.first ? reader->part.start : range->start;
    reader->end = part_range_end(reader, index);
    cutter->batch.path = file->path;
    cutter->batch.split = range->split;
    /* The cutter stops exactly where the next range's records begin, so it can simply go on. */
    if (continues_file(reader, index)) {
        cutter->end = end_in_text(&reader->pipeline, cutter, reader->end);
        return true;
    }
    reader_stop(reader);
    reader->has_delivered = reader->has_started_file = false;
    if (!open_planned_file(reader, file, error))
        return false;
    if (is_read_to_end(&file->facts))
        reader->end = UNBOUNDED;
    size_t last = index;
    while (continues_file(reader, last + 1))
        last++;
    if (reader->memo.plan_serial != reader->plan->serial || reader->memo.file != range->file)
        reader->memo = new_memo(reader->plan->serial, range->file);
    return start_on_input(reader, last == index ? reader->end : part_range_end(reader, last), error);
}

splitscan_status reader_start_part(splitscan_reader *reader, const splitscan_plan *plan, plan_part part,
                                   splitscan_error *error) {
    reset(reader, error);
    reader->plan = plan;
    reader->part = part;
    for (size_t i = part.first; i <= part.last; i++) {
        int64_t start = i == part.first ? part.start : plan->ranges[i].start;
        reader->progress.bytes_total += (uint64_t)(part_range_end(reader, i) - start);
    }
    return start_planned_range(reader, part.first, error) ? SPLITSCAN_OK : fail_reader(reader, error);
}

bool reader_share(splitscan_reader *reader, shared_text *text) {
    text_pipeline *pipeline = &reader->pipeline;
    bool is_sequential = pipeline->input.kind == INPUT_STREAM ||
                         (pipeline->stages.count && !stages_have_blocks(&pipeline->stages));
    if (reader->state != READER_READING || !is_sequential)
        return false;
    const record_cutter *cutter = reader->cutter;
    scan_place first = {MIN(cutter->record_start, cutter->text->end), cutter->format->state_at_record};
    shared_text_start(text, pipeline, first, (int64_t)reader->progress.bytes_total);
    return true;
}

splitscan_status reader_start_piece(splitscan_reader *reader, const splitscan_reader *origin,
                                    shared_text *text, splitscan_error *error) {
    reset(reader, error);
    record_cutter *cutter = reader->cutter;
    cutter->batch = origin->cutter->batch;
    cutter->text = &reader->piece_text;
    cutter->text->stream = &reader->piece.stream;
    cutter->text->claim.owner = reader_thread(reader);
    cutter->start = 0;
    cutter->end = reader->end = UNBOUNDED;
    reader->memo = new_memo(0, 0);
    reader->is_header_new = reader->has_started_file = splitscan_reader_header(origin);
    /* The origin may go on to another file as soon as this piece lets go of the text. */
    bool has_header =
        !reader->has_started_file || keep_header(&reader->leading, origin->leading.header, error);
    bool started = piece_start(&reader->piece, text, cutter, error) && has_header &&
                   cursor_seek(cutter->text, 0, error) &&
                   cutter->format->start_at_record(cutter, reader->piece.start, error);
    return started ? SPLITSCAN_OK : fail_reader(reader, error);
}

splitscan_status splitscan_start_split(splitscan_reader *reader, const splitscan_plan *plan, size_t split,
                                       splitscan_error *error) {
    reset(reader, error);
    if (!plan_check_splits(plan, split, 1, error))
        return fail_reader(reader, error);
    plan_part part = {.first = plan_first_range(plan, split), .last = plan_first_range(plan, split + 1) - 1};
    part.start = plan->ranges[part.first].start;
    part.end = plan->ranges[part.last].start + plan->ranges[part.last].length;
    return reader_start_part(reader, plan, part, error);
}

static bool name_input(splitscan_reader *reader, const char *path, splitscan_error *error) {
    char *copy = strdup(path);
    reset(reader, error);
    free(reader->own_path);
    reader->cutter->batch.path = reader->own_path = copy;
    return copy || FAIL_MEMORY(error);
}

static bool start_by_hand(splitscan_reader *reader, uint64_t start, uint64_t length, splitscan_error *error) {
    uint64_t size = (uint64_t)reader->pipeline.input.length;
    bool is_growing = reader->pipeline.input.kind == INPUT_CALLBACK &&
                      reader->pipeline.input.callback.size == SPLITSCAN_GROWING;
    bool is_whole_only = size == UNBOUNDED && !is_growing;
    if (is_whole_only && (start > 0 || (length != SPLITSCAN_TO_END && length > 0)))
        return FAIL(error, ARGUMENT, "an input that is empty or of unknown length can only be read whole");
    if (start > size || (length != SPLITSCAN_TO_END && length > size - start))
        return FAIL(error, ARGUMENT,
                    "the split at offset %" PRIu64 " does not lie within its %" PRIu64 " bytes", start, size);
    reader->start = (int64_t)start;
    reader->end = (int64_t)(length == SPLITSCAN_TO_END || is_whole_only ? size : start + length);
    reader->progress.bytes_total = reader->end == UNBOUNDED ? 0 : (uint64_t)(reader->end - reader->start);
    reader->memo = new_memo(0, 0);
    return start_on_input(reader, reader->end, error);
}

splitscan_status splitscan_start_file(splitscan_reader *reader, const char *path, uint64_t start,
                                      uint64_t length, splitscan_error *error) {
    bool started = name_input(reader, path, error) &&
                   input_open(&reader->pipeline.input, reader->own_path, error) &&
                   start_by_hand(reader, start, length, error);
    return started ? SPLITSCAN_OK : fail_reader(reader, error);
}

static splitscan_status start_on(splitscan_reader *reader, const char *name, byte_input input, uint64_t start,
                                 uint64_t length, splitscan_error *error) {
    if (!name_input(reader, name, error))
        return fail_reader(reader, error);
    reader->pipeline.input = input;
    return start_by_hand(reader, start, length, error) ? SPLITSCAN_OK : fail_reader(reader, error);
}

splitscan_status splitscan_start_memory(splitscan_reader *reader, const void *data, size_t size,
                                        uint64_t start, uint64_t length, splitscan_error *error) {
    byte_input input = {.kind = INPUT_MEMORY, .length = (int64_t)size, .memory = size ? data : ""};
    return start_on(reader, "(memory)", input, start, length, error);
}

splitscan_status splitscan_start_callback(splitscan_reader *reader, const splitscan_callback *callback,
                                          uint64_t start, uint64_t length, splitscan_error *error) {
    byte_input input = {.kind = INPUT_CALLBACK, .callback = *callback};
    input.length = (int64_t)MIN(callback->size, (uint64_t)UNBOUNDED);
    return start_on(reader, callback->name ? callback->name : "(callback)", input, start, length, error);
}

splitscan_reader *splitscan_open(const char *path, const splitscan_options *options, splitscan_error *error) {
    splitscan_reader *reader = splitscan_reader_new(options, error);
    if (!reader || splitscan_start_file(reader, path, 0, SPLITSCAN_TO_END, error) == SPLITSCAN_OK)
        return reader;
    splitscan_close(reader);
    return NULL;
}

static bool finish_range(splitscan_reader *reader, splitscan_error *error) {
    bool goes_on = reader->plan && continues_file(reader, reader->range + 1);
    if (!goes_on && !pipeline_check(&reader->pipeline, true, error))
        return false;
    if (reader->end != UNBOUNDED)
        reader->progress.bytes_done += (uint64_t)(reader->end - reader->start);
    reader->memo.place = reader->pipeline.is_empty ? NO_PLACE : reader->cutter->scan_start;
    if (reader->plan && reader->range < reader->part.last)
        return start_planned_range(reader, reader->range + 1, error);
    reader_stop(reader);
    reader->state = READER_ENDED;
    return true;
}

static bool advance(splitscan_reader *reader, splitscan_error *error) {
    record_cutter *cutter = reader->cutter;
    if (cutter->end == UNBOUNDED)
        cutter->end = end_in_text(&reader->pipeline, cutter, reader->end);
    cutter->batch.count = 0;
    if (reader->pipeline.may_map_later && !pipeline_map_long_carry(&reader->pipeline, error))
        return false;
    step_outcome outcome = reader->pipeline.is_empty ? STEP_AT_END : cutter->format->step(cutter, error);
    if (outcome == STEP_AT_END)
        return finish_range(reader, error);
    if (outcome == STEP_FAILED || !pipeline_check(&reader->pipeline, false, error))
        return false;
    reader->has_delivered |= cutter->batch.count > 0;
    return true;
}

const splitscan_batch *reader_step(splitscan_reader *reader, splitscan_error *error) {
    if (reader->state == READER_READING && !advance(reader, error))
        fail_reader(reader, error);
    if (reader->state == READER_UNSTARTED)
        (void)FAIL(error, ARGUMENT,
                   "the reader has no input: start it on a file, a split, memory or a callback");
    if (reader->state == READER_FAILED)
        *error = reader->failure;
    return reader->state == READER_READING ? &reader->cutter->batch : NULL;
}

const splitscan_batch *splitscan_read(splitscan_reader *reader, splitscan_error *error) {
    error_clear(error);
    const splitscan_batch *batch;
    do
        batch = reader_step(reader, error);
    while (batch && batch->count == 0);
    return batch;
}

splitscan_progress splitscan_reader_progress(const splitscan_reader *reader) {
    splitscan_progress progress = reader->progress;
    progress.skipped = reader->cutter->skipped;
    progress.bytes_done += (uint64_t)reader->piece.stored_done;
    if (reader->state == READER_READING && reader->end != UNBOUNDED) {
        int64_t position = reader->pipeline.stages.count || reader->pipeline.is_empty
                               ? reader->pipeline.stored.end
                               : reader->cutter->scanned;
        progress.bytes_done += (uint64_t)(MIN(MAX(position, reader->start), reader->end) - reader->start);
    }
    return progress;
}

const char *splitscan_reader_decoding(const splitscan_reader *reader) {
    const text_pipeline *pipeline = &reader->pipeline;
    return pipeline->stages.count || pipeline->is_empty ? pipeline->stages.description : NULL;
}

const char *splitscan_reader_source(const splitscan_reader *reader) {
    return reader->pipeline.source ? reader->pipeline.source->name : NULL;
}

const splitscan_record *splitscan_reader_header(const splitscan_reader *reader) {
    return reader->has_started_file && reader->leading.header.data ? &reader->leading.header : NULL;
}

const splitscan_record *reader_take_header(splitscan_reader *reader, const char **path) {
    bool is_new = reader->is_header_new;
    reader->is_header_new = false;
    *path = reader->cutter->batch.path;
    return is_new ? splitscan_reader_header(reader) : NULL;
}
