/* The naive reader: a byte at a time, with no buffers and no splits of its own. */
#include "reference.h"

#include <string.h>

/* The length of the terminator that starts here, or 0. */
static size_t terminator_at(const reference_reader *reader, size_t at) {
    const char *text = reader->text + at;
    size_t left = reader->size - at;
    if (reader->delimiter) {
        size_t length = reader->delimiter_length;
        bool found =
            *text == *reader->delimiter && left >= length && memcmp(text, reader->delimiter, length) == 0;
        return found ? length : 0;
    }
    if (*text == '\r')
        return left > 1 && text[1] == '\n' ? 2 : 1;
    return *text == '\n';
}

bool reference_next(reference_reader *reader, reference_record *record) {
    size_t start = reader->position;
    if (start == reader->size)
        return false;
    size_t end = start;
    while (end < reader->size && !terminator_at(reader, end))
        end++;
    size_t terminator = end < reader->size ? terminator_at(reader, end) : 0;
    reader->position = end + terminator;

    *record = (reference_record){
        .key = start, .value = reader->text + start, .length = end - start, .terminator_length = terminator};
    record->deciding_byte =
        (int64_t)start - (start && reader->delimiter ? (int64_t)reader->delimiter_length : 1);
    if (start == 0 && record->length >= 3 && memcmp(record->value, "\xef\xbb\xbf", 3) == 0) {
        record->value += 3;
        record->length -= 3;
    }
    record->skipped = reader->max_line_length && record->length + terminator >= reader->max_line_length;
    return record->length + terminator > 0;
}

bool reference_owns(const reference_record *record, uint64_t start, uint64_t length) {
    if (record->deciding_byte < 0)
        return start == 0;
    return (uint64_t)record->deciding_byte >= start && (uint64_t)record->deciding_byte - start < length;
}
