/* Where bytes are stored: a file, a pipe, memory or the caller's callback. */
#pragma once

#include "support/memory.h"

/* File systems reuse inode numbers at once, so the birth time is part of a file's identity. */
typedef struct {
    uint64_t device;
    uint64_t inode;
    int64_t birth; /* nanoseconds; 0 where the file system keeps none */
} file_identity;

typedef enum {
    FILE_REGULAR,
    FILE_STREAM, /* a pipe, a device, or a file that reports size 0: read once, to its end */
    FILE_DIRECTORY,
    FILE_DESCRIBED /* by the caller: only its length is known */
} file_kind;

typedef struct {
    file_kind kind;
    int64_t length;
    file_identity identity;
} file_facts;

/* Follows links. Returns 0 or an errno value. */
int file_examine(const char *path, file_facts *facts);
bool same_file(const file_identity *a, const file_identity *b);
bool is_standard_input(const char *path);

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
