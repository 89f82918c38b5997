/* Asking a user's reader for records, in the protocol of docs/your-reader.md. */
#pragma once

#include "system/shell_command.h"

#include <splitscan.h>

typedef struct {
    const char *command;
    double timeout;    /* seconds for one reply; 0 for the default */
    bool has_replied;  /* whether it ever gave a whole reply */
    char problem[512]; /* why the latest request had no answer, as "it ended with status 3" */

    shell_command shell;
    char *buffer; /* bytes [taken, filled) have come and are not used yet */
    size_t capacity, taken, filled;
} reader_client;

typedef struct {
    bool list; /* or sum */
    const char *path;
    uint64_t start;
    uint64_t length;
    uint64_t text_size; /* of the whole file, which bounds the reply and its time */
    const char *delimiter;
    size_t delimiter_length;
} reader_request;

/* What one or more replies gave. */
typedef struct {
    uint64_t records;
    uint64_t key_sum;
    uint64_t length_sum;
    bool lacks_keys;
    splitscan_record *listed; /* by `list` requests; it owns their values */
    size_t listed_count;
} reading;

/* Takes over the value. */
void reading_add(reading *found, splitscan_record record);
void reading_free(reading *found);

typedef enum {
    REPLY_ANSWER,
    REPLY_UNSUPPORTED,
    REPLY_ERROR,
    REPLY_BROKEN, /* it ended, or wrote something else than a reply */
    REPLY_LATE
} reply_kind;

/* Adds the answer to `found`. It starts the reader if need be, and stops one that is broken or late. */
reply_kind reader_ask(reader_client *client, const reader_request *request, reading *found);
void reader_stop(reader_client *client);
