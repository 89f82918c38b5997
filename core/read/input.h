/* Where bytes are stored: a file, a pipe, memory or the caller's callback. */
#pragma once

#include "plan/file_facts.h"

typedef enum {
    INPUT_CLOSED,
    INPUT_FILE,
    INPUT_STREAM,
    INPUT_MEMORY,
    INPUT_CALLBACK
} input_kind;

typedef struct {
    input_kind kind;
    int64_t length; /* UNBOUNDED where unknown */
    int descriptor;
    file_identity identity;
    const uint8_t *memory;
    splitscan_callback callback;
} byte_input;

/* Holds the file to `planned`, unless that is NULL. */
bool input_open(byte_input *input, const char *path, const file_facts *planned, splitscan_error *error);
void input_close(byte_input *input);

/* One read, which may be short. It gives no bytes only at the input's length: an earlier end is an error. */
bool input_read(const byte_input *input, int64_t offset, uint8_t *target, size_t size, size_t *got,
                splitscan_error *error);

/* The failures of a read at `offset`, for sources that do not go through input_read(). Both return false. */
bool input_fail_short(const byte_input *input, int64_t offset, splitscan_error *error);
bool input_fail_read(int number, int64_t offset, splitscan_error *error);

/* Whether the page cache holds this byte of the file. True where the file system cannot tell. */
bool input_is_cached(const byte_input *input, int64_t offset);

/* Fails if the open file has become shorter than its length. */
bool input_check_length(const byte_input *input, splitscan_error *error);
