/* Standard output for an ordered job. Each worker fills a buffer of its own, and writes it when its turn has
 * come. */
#pragma once

#include "support/sizes.h"

#include <splitscan.h>

/* Room for a whole task of 1 MiB, with its fields. */
#define OUTPUT_SIZE (2 * MIB)

/* A worker's state starts with this. */
typedef struct {
    size_t used;
    size_t confirmed; /* of those: the bytes from files that were read to their end */
    const char *path; /* of the latest batch */
    char terminator;
    bool has_turn;
    bool wrote_part; /* the latest write ended inside a record */
    char *bytes;
} ordered_output;

/* Before any bytes from that file. */
void output_enter_file(ordered_output *out, const char *path, char terminator);

/* These are false if the job has stopped. */
bool output_take_turn(splitscan_worker *worker);
bool output_flush(splitscan_worker *worker);

/* Room for `size` more bytes, at most a buffer's worth. NULL if the job has stopped. */
static inline char *output_claim(splitscan_worker *worker, size_t size) {
    ordered_output *out = worker->state;
    if (out->used + size > OUTPUT_SIZE && !output_flush(worker))
        return NULL;
    out->used += size;
    return out->bytes + out->used - size;
}

/* The job's on_task_end and on_worker_end. */
bool output_end_task(splitscan_worker *worker);
void output_free(splitscan_worker *worker);
