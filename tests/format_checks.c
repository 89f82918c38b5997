/* Comparing a range with the reference, and making texts for each format. */
#include "format_checks.h"

#include <inttypes.h>

static void check_header(const splitscan_reader *reader, const reference_record *expected) {
    const splitscan_record *header = splitscan_reader_header(reader);
    assert_int_equal(header != NULL, expected->value != NULL);
    if (!header)
        return;
    assert_int_equal(header->offset, expected->key);
    assert_int_equal(header->length, expected->length);
    assert_memory_equal(header->data, expected->value, expected->length);
}

static void check_failure(const splitscan_error *error, size_t offset) {
    char place[64];
    snprintf(place, sizeof place, "offset %zu", offset);
    const char *found = strstr(error->message, place);
    bool is_exact = found && !strchr("0123456789", found[strlen(place)]);
    if (!is_exact || (error->status != SPLITSCAN_ERROR_DATA && error->status != SPLITSCAN_ERROR_LIMIT))
        fail_msg("expected a failure at %s, found '%s'", place, error->message);
}

void check_range(splitscan_reader *reader, splitscan_error *error, text content,
                 const splitscan_options *options, uint64_t start, uint64_t length) {
    reference_reader reference = reference_open(content.data, content.length, options);
    reference_record last;
    bool has_records = false;
    while (reference_next(&reference, &last))
        has_records = true;
    reference_close(&reference);
    bool fails_all = reference.failure && !has_records &&
                     (reference.count < options->skip + options->header || reference.header.skipped);
    if (fails_all && !error->status)
        fail_msg("the start passed over this: %s", reference.failure);
    if (!error->status)
        check_header(reader, &reference.header);

    text found = {0};
    text expected = {0};
    transcribe(reader, &found, true, error);
    bool must_fail = fails_all || (reference.failure && reference_owns(&last, start, length));
    if (!must_fail && reference.failure && (int64_t)start > last.deciding_byte) {
        free(found.data);
        return;
    }
    uint64_t skipped = transcribe_reference(content, options, start, length, &expected, true);
    char what[256];
    snprintf(what, sizeof what, "%s, range %" PRIu64 "+%" PRIu64 " of %zu (%.100s)", options->backend, start,
             length, content.length, error->message);
    assert_same_text(&found, &expected, what);
    assert_int_equal(splitscan_reader_progress(reader).skipped, skipped);
    if (must_fail)
        check_failure(error, reference.failure_offset);
    else
        assert_ok(error);
}

static void append_one_of(text *content, const char *const *pieces, size_t count) {
    const char *piece = pieces[random_below(count)];
    append(content, piece, strlen(piece));
}

/* What a text has much or nothing of, so that some go down each of the scanners' paths. */
typedef struct {
    size_t line_ends; /* how many kinds */
    size_t first_line_end;
    size_t word;
    size_t quoted_in_100;
    size_t stray_in_1000;
    size_t faults_in_10000;
} text_mix;

static void append_line_end(text *content, const text_mix *mix) {
    static const char *const line_ends[] = {"\n", "\r\n", "\r", "\n", "\r\n"};
    append_one_of(content, line_ends + mix->first_line_end, mix->line_ends);
}

static void append_separator(text *content, const splitscan_options *options) {
    append_random(content, 1,
                  options->separator ? (text){(char *)&options->separator, 1, 0} : LITERAL(",;\t|"));
}

static void append_field(text *content, const splitscan_options *options, const text_mix *mix) {
    const char *quote = options->quote ? &options->quote : "\"";
    bool is_quoted = random_below(100) < mix->quoted_in_100;
    size_t opening = content->length;
    append(content, quote, is_quoted);
    for (size_t parts = random_below(5); parts--;) {
        append_random(content, random_below(mix->word),
                      options->escape && !is_quoted ? LITERAL("ab\\") : LITERAL("ab \xff"));
        size_t kind = is_quoted ? random_below(6) : SIZE_MAX;
        if (kind == 0)
            append_line_end(content, mix);
        if (kind == 1)
            append_separator(content, options);
        if (kind == 2)
            append_format(content, "%c%c", *quote, *quote);
        if (kind == 3 && options->escape)
            append_format(content, "%c%c", options->escape,
                          (char[]){*quote, options->escape, '\n', 'a'}[random_below(4)]);
    }
    append(content, quote, is_quoted);
    bool may_go_on = content->length > opening && !strpbrk(content->data + opening, "\r\n");
    if ((may_go_on && random_below(1000) < mix->stray_in_1000) || random_below(10000) < mix->faults_in_10000)
        append_format(content, "%s%c", may_go_on || random_below(2) ? "5" : "", *quote);
}

static void append_line(text *content, const splitscan_options *options, const text_mix *mix) {
    static const char *const starts[] = {"12-", "12", "\tat ", "", "1", "x12-"};
    if (options->record_start)
        append_one_of(content, starts, COUNT_OF(starts));
    append_field(content, options, mix);
    while (random_below(3)) {
        append_separator(content, options);
        append_field(content, options, mix);
    }
    if (options->delimiter)
        append(content, options->delimiter, options->delimiter_length);
    else
        append_line_end(content, mix);
}

text random_records(const splitscan_options *options, size_t size) {
    text_mix mix = {.line_ends = 1 + random_below(3),
                    .first_line_end = random_below(3),
                    .word = (size_t[]){1, 2, 8, 60, 700}[random_below(5)],
                    .quoted_in_100 = (size_t[]){0, 1, 30, 100}[random_below(4)],
                    .stray_in_1000 = (size_t[]){0, 0, 3, 300}[random_below(4)],
                    .faults_in_10000 = random_below(6) ? 0 : 1 + 100000 / size};
    text content = {0};
    append(&content, "\xef\xbb\xbf", random_below(4) ? 0 : 3);
    while (content.length < size)
        append_line(&content, options, &mix);
    if (random_below(4) == 0)
        content.length -= random_below(MIN(content.length, 4));
    if (options->record_length && random_below(6))
        content.length -= content.length % options->record_length;
    return content;
}

splitscan_options completed(splitscan_options options, const char *backend, uint64_t split_size) {
    options.backend = backend;
    options.min_split_size = 1;
    options.max_split_size = options.block_size = split_size;
    return options;
}

static splitscan_options random_csv(void) {
    return (splitscan_options){.csv = true,
                               .separator = "\0\0,\t:\x01\xa7"[random_below(7)],
                               .quote = "\0\0\0\0'`*\xfd"[random_below(8)],
                               .escape = "\0\0\\"[random_below(3)],
                               .max_quoted_length =
                                   random_below(4) ? 0 : 1 + random_below((size_t)4 << random_below(11))};
}

splitscan_options random_format(void) {
    splitscan_options options = {0};
    static const char *const patterns[] = {"\\d+-",  "\\S",           "$",     "12$|x",
                                           ".*b a$", "(?!\\t).{300}", "never", ""};
    size_t kind = random_below(10);
    if (kind == 0)
        options.record_length = 1 + random_below(random_below(4) ? 40 : 70000);
    else if (kind == 1)
        options = options_with(NULL, LITERAL("aba"));
    else if (kind == 3 || kind == 4)
        options.record_start = patterns[random_below(COUNT_OF(patterns))];
    else if (kind > 4)
        options = random_csv();
    if (kind != 0 && random_below(6) == 0)
        options.max_line_length = 1 + random_below(400);
    if (kind == 1 || kind == 2 || random_below(4) == 0) {
        options.skip = random_below(2) ? random_below(3) : random_below((size_t)1 << random_below(16));
        options.header = random_below(2);
    }
    return options;
}

text random_sound_records(const splitscan_options *options, size_t size) {
    for (;;) {
        text content = random_records(options, size);
        reference_reader reference = reference_open(content.data, content.length, options);
        for (reference_record record; reference_next(&reference, &record);)
            continue;
        reference_close(&reference);
        if (!reference.failure)
            return content;
        free(content.data);
    }
}

void check_examples(const example *examples, size_t count) {
    for (const char *const *backend = backend_pairs(); *backend; backend++) {
        for (const example *one = examples; one < examples + count; one++) {
            write_file("example", one->content);
            splitscan_options options = completed(one->options, *backend, one->split_size);
            text found = {0};
            splitscan_error error;
            transcribe_splits("example", &options, "/", &found, true, &error);
            assert_ok(&error);
            assert_string_equal(found.data, one->expected);
            free(found.data);
        }
    }
}
