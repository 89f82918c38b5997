/* Where bytes are stored: a file, a pipe, memory or the caller's callback. */
#pragma once

#include "plan/plan.h"
#include "plugin/source.h"

typedef enum {
    INPUT_CLOSED,
    INPUT_FILE,
    INPUT_STREAM,
    INPUT_MEMORY,
    INPUT_CALLBACK
} input_kind;

struct byte_input {
    input_kind kind;
    int64_t length; /* UNBOUNDED where unknown */
    int descriptor;
    bool is_borrowed;   /* the descriptor is a job's, which closes it */
    job_thread *thread; /* that reads it; set once it is connected */
    const uint8_t *memory;
    splitscan_callback callback;

    /* For telling that a file has changed */
    file_facts at_open;
    planned_file *planned; /* or NULL */
    uint64_t fingerprint;  /* 0 until it is watched */
};

/* Opens it, with the length that it has now. */
bool input_open(byte_input *input, const char *path, splitscan_error *error);
/* The same, with more of open()'s flags. */
bool input_open_with(byte_input *input, const char *path, int flags, splitscan_error *error);
void input_close(byte_input *input);

/* One read, which may be short. It gives no bytes only at the input's length: an earlier end is an error. */
bool input_read(const byte_input *input, int64_t offset, uint8_t *target, size_t size, size_t *got,
                splitscan_error *error);
/* Reads exactly these bytes of a file. */
bool input_peek(const byte_input *input, int64_t offset, uint8_t *target, size_t size,
                splitscan_error *error);

/* The failures of a read at `offset`, for sources that do not go through input_read(). Both return false. */
bool input_fail_short(const byte_input *input, int64_t offset, splitscan_error *error);
bool input_fail_read(int number, int64_t offset, splitscan_error *error);

/* Whether a read would return at once. */
bool input_is_ready(const byte_input *input);
/* The file system's magic number, from linux/magic.h, or 0. */
long input_file_system(const byte_input *input);
