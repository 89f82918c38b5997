/* Questions about the first bytes of a stream. */
#pragma once

#include "plugin/registry.h"

/* The first bytes of a stream. */
typedef struct {
    const uint8_t *bytes;
    size_t length;
    const record_delimiter *delimiter; /* whose bytes count as text */
} stream_head;

bool head_starts_with(stream_head head, format_signature signature);
/* Whether the head is shorter than the signature, and fits it so far. */
bool head_may_become(stream_head head, format_signature signature);

/* Whether it has no control bytes but white space and the escape of terminal colours. */
bool head_is_simple_text(stream_head head);
/* The same, but it may also have Hive's separators and the bytes of the delimiter. */
bool head_is_text(stream_head head);
