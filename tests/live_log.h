/* A log that tests change under a reader. */
#pragma once

#include "support.h"

static splitscan_error error;
static text content;

static inline splitscan_reader *open_fresh(const char *backend, splitscan_options *options) {
    if (!content.data)
        content = random_lines(6 * MIB, 100, LITERAL("\n"));
    write_file("log", content);
    *options = options_with(backend, NO_DELIMITER);
    splitscan_reader *reader = splitscan_open("log", options, &error);
    assert_ok(&error);
    return reader;
}

static inline void cut_while_holding_a_record(const char *backend, size_t new_length) {
    splitscan_options options;
    splitscan_reader *reader = open_fresh(backend, &options);
    const splitscan_batch *batch = splitscan_read(reader, &error);
    splitscan_record held = splitscan_batch_record(batch, batch->count - 1);
    assert_int_equal(truncate("log", (off_t)MIN(new_length, content.length - 3)), 0);
    char byte = *(const volatile char *)held.data;
    assert_true(byte == content.data[held.offset] || byte == 0);
    while (splitscan_read(reader, &error))
        ;
    assert_error(&error, SPLITSCAN_ERROR_CHANGED, "log: ", "truncated");
    /* The reader and its guard are as good as new afterwards. */
    write_file("log", content);
    splitscan_start_file(reader, "log", 0, SPLITSCAN_TO_END, &error);
    assert_reads_range(reader, content, &options, 0, content.length);
    splitscan_close(reader);
}
