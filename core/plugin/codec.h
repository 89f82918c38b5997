/* The interface of a codec: a stream of text made from a cursor over compressed bytes. */
#pragma once

#include "plugin/cursor.h"
#include "support/work_queue.h"

typedef struct {
    byte_cursor *compressed; /* holds the head of the file, or stands at `start` */
    int64_t start;           /* of the split; the text's position 0 is the first block from there on */
    int64_t likely_end;
    queue_member *member; /* for sharing work among the threads of a job */
} codec_input;

typedef struct {
    /* The stream stands at position 0 after each attach. Only a splittable codec has to seek elsewhere. */
    byte_stream *(*create)(splitscan_error *error);
    bool (*attach)(byte_stream *self, const codec_input *input, splitscan_error *error);
    /* Optional. Stops any work in the background. */
    void (*detach)(byte_stream *self);
    /* Splittable codecs only: the position in the text of the first block that starts at or after a
     * compressed offset, or UNBOUNDED while the blocks before it have not all been decoded. */
    int64_t (*locate)(byte_stream *self, int64_t offset);
} codec_type;
