/* The interface of a source. It delivers an input as windows of bytes, and knows nothing of records. */
#pragma once

#include "support/text_block.h"

typedef struct byte_input byte_input; /* see read/input.h */

typedef struct {
    const uint8_t *data; /* valid until the stream's next call */
    size_t length;       /* 0 at the end */
    bool lasting;        /* windows lie end to end in memory, and earlier ones stay valid */
    text_block *block;   /* that holds it, if the stream heeds block_keep(); else NULL */
} byte_window;

/* What sources and codecs have in common. Each starts its own state with this struct. */
typedef struct byte_stream byte_stream;
struct byte_stream {
    bool (*next)(byte_stream *self, byte_window *window, splitscan_error *error);
    /* Moves to *position or, if the bytes begin later, to their beginning, and stores where that is. */
    bool (*seek)(byte_stream *self, int64_t *position, splitscan_error *error);
    void (*destroy)(byte_stream *self);
    /* Optional, for lasting windows: bytes before this position will not be needed again. */
    void (*forget)(byte_stream *self, int64_t position);
    /* Optional. Hands over the block that holds the latest window, which then stays valid. */
    text_block *(*hand_over)(byte_stream *self);
};

typedef struct {
    size_t buffer;
    unsigned depth;
} source_settings;

typedef struct {
    /* Fails with SPLITSCAN_ERROR_UNAVAILABLE where the source cannot run. */
    byte_stream *(*create)(const source_settings *settings, splitscan_error *error);
    /* Turns to an input; a seek follows. Few bytes past `likely_end` will be wanted. */
    bool (*attach)(byte_stream *self, const byte_input *input, int64_t likely_end, splitscan_error *error);
    /* Optional. Lets go of the input, before it is closed. */
    void (*detach)(byte_stream *self);
    /* Only for a source that maps the file: whether a fault has turned its windows into zeros. */
    bool (*has_faulted)(const byte_stream *self);
    source_settings defaults;
} source_type;

/* How far to read ahead at `position`: up to the likely end, then in steps that double. */
static inline int64_t read_ahead_limit(int64_t position, int64_t likely_end) {
    return MAX(likely_end, position) + MAX(position - likely_end, (int64_t)(4 * KIB));
}
