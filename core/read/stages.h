/* The decoding stages between an input's stored bytes and its text: codecs, and then perhaps an encoding.
 * Their decoders are kept from one input to the next. */
#pragma once

#include "sniff.h"

#define MAX_STAGES (SPLITSCAN_MAX_CODECS + 1)

typedef struct {
    stream_format format;
    const codec_type *type; /* of the stream behind `output` */
    byte_cursor output;
    memory_claim claim;
} decoding_stage;

typedef struct {
    codec_choice codec_option;
    char *encoding_option;
    bool goes_by_name; /* records of a fixed length may be any bytes, so their content tells nothing */
    job_thread *thread;
    decoding_stage stages[MAX_STAGES];
    size_t count;          /* in use */
    char description[128]; /* their names, as "zstd+UTF-16" */
} stage_list;

/* The stored bytes, and the range that is wanted of them. */
typedef struct {
    byte_cursor *cursor;
    const char *path;
    bool is_live; /* more bytes may be a long time in coming */
    int64_t start;
    int64_t likely_end;
    const record_delimiter *delimiter;
    const byte_input *input;
} stored_range;

bool stages_init(stage_list *list, const splitscan_options *options, job_thread *thread,
                 splitscan_error *error);
void stages_destroy(stage_list *list);

/* Adds stages until what comes out is text. The range starts at 0, where its cursor stands. */
bool stages_connect(stage_list *list, const stored_range *range, splitscan_error *error);

/* Whether a file with this head is plain text. */
bool stages_would_be_none(const stage_list *list, const char *path, stream_head head);

/* How a range that starts later must be read. */
typedef enum {
    LATER_RANGE_PLAIN,
    LATER_RANGE_BLOCKS, /* through one splittable codec */
    LATER_RANGE_EMPTY   /* the file cannot be split, so its first range owns every record */
} later_range_kind;

/* Finds that out from the head of the file, where the cursor stands. It leaves no stage connected, and sets
 * *format to the outermost one. */
bool stages_examine(stage_list *list, const stored_range *range, later_range_kind *kind,
                    stream_format *format, splitscan_error *error);
/* Adds one stage. */
bool stages_add(stage_list *list, stream_format format, const stored_range *range, splitscan_error *error);
void stages_disconnect(stage_list *list);

/* Whether a range can start at any block. */
bool stages_have_blocks(const stage_list *list);
/* The position in the text at which a range that starts at this stored offset begins. May be UNBOUNDED. */
int64_t stages_locate(const stage_list *list, int64_t offset);

static inline byte_cursor *stages_output(stage_list *list, byte_cursor *stored) {
    return list->count ? &list->stages[list->count - 1].output : stored;
}
