/* Telling from its first bytes what a stream holds. */
#pragma once

#include "head.h"

/* What the options and the file's name say of a stream. */
typedef struct {
    const codec_choice *codec;
    const char *encoding; /* or NULL */
    const char *path;
    size_t path_length; /* without the suffixes of the codecs outside this stream */
    bool is_outermost;
    bool goes_by_name;
} stream_hints;

/* Whether sniff() would look at the head at all. */
bool needs_head(const stream_hints *hints);

/* One step of decoding. Without a name, the stream is the text. */
typedef struct {
    const char *name;
    const codec_row *codec; /* NULL for an encoding */
} stream_format;

/* Brings the head of a cursor at position 0 into view. Unless `may_wait` is set, it does not read on once
 * there is a record to deliver, so that a slow pipe's first record is not held back. */
bool read_head(byte_cursor *cursor, bool may_wait, stream_head *head, splitscan_error *error);

/* Fails for a format that would give garbage records, and for a codec that does not fit the content. */
bool sniff(stream_head head, const stream_hints *hints, stream_format *format, splitscan_error *error);
