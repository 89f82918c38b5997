/* The naive reader: a byte at a time, with no buffers and no splits of its own. */
#include "reference.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <string.h>

#define MARK "\xef\xbb\xbf"

reference_reader reference_open(const char *text, size_t size, const splitscan_options *options) {
    reference_reader reader = {.text = text,
                               .size = size,
                               .delimiter = options->delimiter,
                               .delimiter_length = options->delimiter_length,
                               .max_line_length = options->max_line_length,
                               .options = *options};
    int problem;
    size_t offset;
    if (options->record_start)
        reader.pattern = pcre2_compile((PCRE2_SPTR)options->record_start, PCRE2_ZERO_TERMINATED,
                                       PCRE2_ANCHORED, &problem, &offset, NULL);
    return reader;
}

void reference_close(reference_reader *reader) {
    pcre2_code_free(reader->pattern);
}

static size_t fail(reference_reader *reader, size_t offset, const char *failure) {
    reader->failure = failure;
    reader->failure_offset = offset;
    return reader->size;
}

/* The length of the terminator that starts here, or 0. */
static size_t terminator_at(const reference_reader *reader, size_t at) {
    const char *text = reader->text + at;
    size_t left = reader->size - at;
    if (left == 0)
        return 0;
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

static size_t line_end(const reference_reader *reader, size_t at) {
    while (at < reader->size && !terminator_at(reader, at))
        at++;
    return at;
}

static size_t event_end(const reference_reader *reader, size_t start) {
    pcre2_match_data *match = pcre2_match_data_create(1, NULL);
    size_t end = line_end(reader, start);
    for (size_t line; (line = end + terminator_at(reader, end)) < reader->size;) {
        size_t next_end = line_end(reader, line);
        if (pcre2_match(reader->pattern, (PCRE2_SPTR)reader->text + line, next_end - line, 0, 0, match,
                        NULL) >= 0)
            break;
        end = next_end;
    }
    pcre2_match_data_free(match);
    return end;
}

static bool ends_field(const reference_reader *reader, size_t at) {
    if (at == reader->size || terminator_at(reader, at))
        return true;
    char byte = reader->text[at];
    if (reader->options.separator)
        return byte == reader->options.separator;
    return byte == ',' || byte == ';' || byte == '\t' || byte == '|';
}

/* The position after the quote that closes the field. */
static size_t quoted_end(reference_reader *reader, size_t opening) {
    const char *text = reader->text;
    char quote = text[opening];
    char escape = reader->options.escape;
    uint64_t limit = reader->options.max_quoted_length ? reader->options.max_quoted_length : 16 << 20;
    size_t end = opening + 1;
    bool is_closed = false;
    while (end < reader->size && !is_closed) {
        bool is_pair = text[end] == quote ? end + 1 < reader->size && text[end + 1] == quote
                                          : escape && text[end] == escape && end + 1 < reader->size;
        is_closed = !is_pair && text[end] == quote;
        end += is_pair ? 2 : 1;
    }
    if (end - opening > limit)
        return fail(reader, opening, "a quoted field is too long");
    if (!is_closed)
        return fail(reader, opening, "a quote is never closed");
    if (!ends_field(reader, end) &&
        (memchr(text + opening, '\n', end - opening) || memchr(text + opening, '\r', end - opening)))
        return fail(reader, end, "text follows a quoted field that holds a line end");
    return end;
}

static size_t row_end(reference_reader *reader, size_t at) {
    for (;; at++) {
        if (at < reader->size && reader->text[at] == (reader->options.quote ? reader->options.quote : '"'))
            at = quoted_end(reader, at);
        while (!ends_field(reader, at))
            at++;
        if (at == reader->size || terminator_at(reader, at))
            return at;
    }
}

static void cut_fixed(reference_reader *reader, reference_record *record) {
    record->length = reader->options.record_length;
    record->deciding_byte = record->key ? (int64_t)record->key : -1;
    if (record->length > reader->size - record->key)
        fail(reader, record->key, "the last record is partial");
}

static void cut_terminated(reference_reader *reader, reference_record *record) {
    size_t start = record->key;
    size_t mark = start == 0 && reader->size >= 3 && memcmp(reader->text, MARK, 3) == 0 ? 3 : 0;
    size_t end = reader->options.csv ? row_end(reader, start + mark)
                 : reader->pattern   ? event_end(reader, start)
                                     : line_end(reader, start);
    /* A delimiter may match inside the mark, which is then none. */
    mark = end < mark ? 0 : mark;
    record->value += mark;
    record->length = end - start - mark;
    record->terminator_length = terminator_at(reader, end);
    record->deciding_byte =
        (int64_t)start - (start && reader->delimiter ? (int64_t)reader->delimiter_length : 1);
}

static bool cut_record(reference_reader *reader, reference_record *record) {
    if (reader->position == reader->size || reader->failure)
        return false;
    *record = (reference_record){.key = reader->position, .value = reader->text + reader->position};
    (reader->options.record_length ? cut_fixed : cut_terminated)(reader, record);
    size_t size = record->length + record->terminator_length;
    reader->position = (size_t)(record->value - reader->text) + size;
    record->skipped = reader->max_line_length && size >= reader->max_line_length;
    return size > 0 && !reader->failure;
}

bool reference_next(reference_reader *reader, reference_record *record) {
    while (cut_record(reader, record)) {
        uint64_t number = reader->count++;
        if (number < reader->options.skip)
            continue;
        if (number > reader->options.skip || !reader->options.header)
            return true;
        reader->header = *record;
        if (record->skipped)
            fail(reader, record->key, "the header is too long");
    }
    return false;
}

bool reference_owns(const reference_record *record, uint64_t start, uint64_t length) {
    if (record->deciding_byte < 0)
        return start == 0;
    return (uint64_t)record->deciding_byte >= start && (uint64_t)record->deciding_byte - start < length;
}
