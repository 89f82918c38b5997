/* The law for every record format: at every cut, and with every backend. */
#include "format_checks.h"

#define MARK "\xef\xbb\xbf"

static void assert_refused(text content, splitscan_options options, splitscan_status status, const char *part,
                           const char *other_part) {
    write_file("refused", content);
    options = completed(options, NULL, MIB);
    text found = {0};
    splitscan_error error;
    transcribe_file("refused", &options, &found, &error);
    assert_error(&error, status, part, other_part);
    free(found.data);
}

static void sweep(text content, splitscan_options options) {
    write_file("sweep", content);
    const char *const backends[] = {"read,buffer=1", "read,buffer=2", "read,buffer=5", "mmap,buffer=3",
                                    "auto"};
    for (size_t i = 0; i < COUNT_OF(backends); i++) {
        options = completed(options, backends[i], MIB);
        splitscan_error error;
        splitscan_reader *reader = splitscan_reader_new(&options, &error);
        assert_ok(&error);
        for (size_t start = 0; start <= content.length; start++) {
            for (size_t end = start; end <= content.length; end++) {
                splitscan_start_file(reader, "sweep", start, end - start, &error);
                check_range(reader, &error, content, &options, start, end - start);
            }
        }
        splitscan_close(reader);
    }
}

TEST(fixed_length_records_belong_to_the_split_that_they_start_in) {
    const example examples[] = {
        {LITERAL("aaab\n\ncccddd"), {.record_length = 3}, 4, "0:aaa;3:b\n\n;/6:ccc;/9:ddd;"},
        {LITERAL(MARK "abc"), {.record_length = 3}, 99, "0:" MARK ";3:abc;"},
        {LITERAL("\x1f\x8b\x08\xff\xfeP"), {.record_length = 3}, 3, "0:\x1f\x8b\x08;/3:\xff\xfeP;"},
        {LITERAL("\xff\xfexy"), {.record_length = 2}, 99, "0:\xff\xfe;2:xy;"},
        {LITERAL(""), {.record_length = 2}, 99, ""},
    };
    check_examples(examples, COUNT_OF(examples));
    assert_refused(LITERAL("aaabb"), (splitscan_options){.record_length = 3}, SPLITSCAN_ERROR_DATA,
                   "refused: the last record, at offset 3", "has 2 of its 3 bytes");
    for (uint64_t length = 1; length <= 13; length += 2)
        sweep(LITERAL("0123456789ab"), (splitscan_options){.record_length = length});
}

TEST(a_line_end_in_a_quoted_field_ends_no_row) {
    const example examples[] = {
        {LITERAL("1,\"a\nb\"\n2,c\n"), {.csv = true}, 5, "0:1,\"a\nb\";/8:2,c;/"},
        {LITERAL("5\" pipe\n\"a\"\"\r\n\"\r\nx"), {.csv = true}, 99, "0:5\" pipe;8:\"a\"\"\r\n\";17:x;"},
        {LITERAL("\"a\"b\"\nc"), {.csv = true}, 99, "0:\"a\"b\";6:c;"},
        {LITERAL("a;\"\n\"|\"\n\""), {.csv = true}, 99, "0:a;\"\n\"|\"\n\";"},
        {LITERAL("a;\"\nb"), {.csv = true, .separator = ','}, 99, "0:a;\";4:b;"},
        {LITERAL("'\\'\n'\nC:\\\nb"),
         {.csv = true, .quote = '\'', .escape = '\\'},
         99,
         "0:'\\'\n';6:C:\\;10:b;"},
        {LITERAL("\"\"\"\n\"\nb"), {.csv = true, .escape = '"'}, 99, "0:\"\"\"\n\";6:b;"},
        {LITERAL(MARK "\"\n\"\nb"), {.csv = true}, 1, "0:\"\n\";//////7:b;/"},
        {LITERAL("\"abc\"\nb"), {.csv = true, .max_quoted_length = 5}, 99, "0:\"abc\";6:b;"},
    };
    check_examples(examples, COUNT_OF(examples));
}

TEST(rows_in_doubt_are_errors) {
    splitscan_options csv = {.csv = true};
    assert_refused(LITERAL("a\nb,\"c\nd"), csv, SPLITSCAN_ERROR_DATA, "refused: the quote at offset 4",
                   "never closed");
    assert_refused(LITERAL("\"a\nb,\"c\"\n"), csv, SPLITSCAN_ERROR_DATA, "in doubt: at offset 6",
                   "from 0 on");
    csv.max_quoted_length = 4;
    assert_refused(LITERAL("a,\"abc\"\nb"), csv, SPLITSCAN_ERROR_LIMIT, "offset 2", "within 4 bytes");
}

TEST(every_pair_of_cuts_in_csv) {
    const text texts[] = {
        LITERAL(MARK "\"a\r\n\",\"\"\"\n\"\r\n\r5\"\n,\"\"x\"\n"),
        LITERAL("\"\n\"\n\"\n\"\n\"\n\"\n\"\n\""),
        LITERAL("\",\",\",\n\",\"\n,\"\n\"\"\n"),
        LITERAL("\"\\\"\n\\\\\"\n\\\n\"\\\n\"\n"),
        LITERAL("ab\ncd\n\"e\nf\"g\nh\n"),
        LITERAL("ab\ncd\nef\n\"ghi\njk\n"),
        LITERAL("\xef\xbb\"\n\"\n\"\nb"),
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        sweep(texts[i], (splitscan_options){.csv = true});
        sweep(texts[i], (splitscan_options){.csv = true, .escape = '\\', .header = true});
        sweep(texts[i], (splitscan_options){.csv = true, .max_quoted_length = 5, .max_line_length = 6});
    }
}

static void append_sound_rows(text *content) {
    for (size_t i = 0; i < 60; i++)
        append_format(content, "1,\"a\nb\"\n");
}

TEST(each_case_of_csv_at_every_place_in_the_vectors) {
    const char *const cases[] = {"\"a\nb\"c",        "\"a\"c",         "5\",\"\n\"",
                                 "\"\"\"\r\n\"\"\"", "\"\\\"\n\\\\\"", "\"\\\\\\\"\n\"",
                                 "\\,\"\n\"",        "\\\\\"",         "\r"};
    for (const char *const *backend = scanner_backends(); *backend; backend++) {
        splitscan_options options =
            completed((splitscan_options){.csv = true, .escape = '\\'}, *backend, MIB);
        splitscan_error error;
        splitscan_reader *reader = splitscan_reader_new(&options, &error);
        for (size_t i = 0; i < COUNT_OF(cases) * 256; i++) {
            text content = {0};
            append_sound_rows(&content);
            append_random(&content, i % 256, LITERAL("a"));
            append_format(&content, ",%s\n", cases[i / 256]);
            append_sound_rows(&content);
            splitscan_start_memory(reader, content.data, content.length, 0, content.length, &error);
            check_range(reader, &error, content, &options, 0, content.length);
            free(content.data);
        }
        splitscan_close(reader);
    }
}

TEST(a_field_of_just_the_max_quoted_length_is_seen_from_any_cut) {
    for (size_t length = KIB; length <= 7 * KIB; length += 2 * KIB) {
        text content = random_lines(8 * KIB, 30, LITERAL("\n"));
        append(&content, "\"", 1);
        append_random(&content, length, LITERAL("abcdef,\n"));
        size_t closing = content.length;
        append_format(&content, "\"\nlast\n");
        splitscan_options options =
            completed((splitscan_options){.csv = true, .max_quoted_length = length + 2}, "auto", MIB);
        splitscan_error error;
        splitscan_reader *reader = splitscan_reader_new(&options, &error);
        for (size_t back = 0; back < length; back += 1 + back / 4) {
            size_t start = closing + 1 - back;
            splitscan_start_memory(reader, content.data, content.length, start, SPLITSCAN_TO_END, &error);
            check_range(reader, &error, content, &options, start, content.length - start);
        }
        splitscan_close(reader);
        free(content.data);
    }
}

TEST(a_record_starts_at_each_line_that_matches) {
    const text log = LITERAL("intro\n\n1 a\n\tat b\r\n2 c 3 \n\n");
    const example examples[] = {
        {log, {.record_start = "\\d "}, 99, "0:intro\n;7:1 a\n\tat b;18:2 c 3 \n;"},
        {log, {.record_start = "^\\d "}, 7, "0:intro\n;7:1 a\n\tat b;//18:2 c 3 \n;/"},
        {log, {.record_start = "\\d ", .max_line_length = 11}, 99, "0:intro\n;18:2 c 3 \n;"},
        {log, {.record_start = "\\s*at|a\\s|3"}, 99, "0:intro\n\n1 a;11:\tat b\r\n2 c 3 \n;"},
        {log, {.record_start = ".*b$"}, 99, "0:intro\n\n1 a;11:\tat b\r\n2 c 3 \n;"},
        {LITERAL("a\n\xff\0b"), {.record_start = "\\xff.b"}, 99, "0:a;2:\xff"},
    };
    check_examples(examples, COUNT_OF(examples));
    const char *const patterns[] = {"1", "12$", "$", "(?!1)", ".*3", "x"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        sweep(LITERAL(MARK "1\r\n12\r\r\n123\n\n 1\r12"), (splitscan_options){.record_start = patterns[i]});
        sweep(LITERAL("a\r\n12\r\n\r\n123\r\n1\r\n"),
              (splitscan_options){.record_start = patterns[i], .max_line_length = 6, .skip = 1});
    }
}

TEST(a_start_that_matched_before_settles_only_what_it_must) {
    text content = {0};
    while (content.length < MIB) {
        append_format(&content, "2026-0%zu", 1 + content.length / (200 * KIB));
        append_random(&content, random_below(12), LITERAL("1 -"));
        append(&content, "\r\n", 1 + random_below(2));
    }
    write_file("log", content);
    const char *const patterns[] = {"\\d+-0[135]",  "\\d+-\\d+ ", "\\d+-\\d\\d\\b", "\\d+-..$",
                                    "\\d+-..(?!-)", ".{16}",      ".{17}"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        splitscan_options options = completed((splitscan_options){.record_start = patterns[i]}, NULL, MIB);
        assert_reads_file("log", content, &options);
    }
    free(content.data);
}

static text line_of(size_t length, const char *end) {
    text content = {0};
    append_format(&content, "first\n");
    append_random(&content, length, LITERAL("a"));
    append_format(&content, "%s", end);
    return content;
}

TEST(no_pattern_takes_more_than_linear_time) {
    const char *const costly[] = {"(a+)+b$", "(a|aa)*b$", ".*.*.*.*b$", "(?:a*+c|.)*b$", "(?:(?!.*c).)*b$"};
    text content = line_of(100 * KIB, "b!\n");
    for (size_t i = 0; i < COUNT_OF(costly); i++) {
        assert_refused(content, (splitscan_options){.record_start = costly[i]}, SPLITSCAN_ERROR_LIMIT,
                       "refused: the record start takes too many steps", "offset 6");
    }
    free(content.data);

    content = line_of(300 * KIB, "b\nlast");
    write_file("long", content);
    const char *const linear[] = {".*b$", ".*?b", "(a|c)*b", ".*\\d"};
    for (size_t i = 0; i < COUNT_OF(linear); i++) {
        splitscan_options options = completed((splitscan_options){.record_start = linear[i]}, "read", MIB);
        assert_reads_file("long", content, &options);
    }
    free(content.data);
}

TEST(skip_and_header_leave_out_records_whichever_splits_hold_them) {
    const text titled = LITERAL(MARK "Title\n\nid,name\n1,a\n2,b\n");
    const example examples[] = {
        {titled, {.skip = 2, .header = true}, 5, "///18:1,a;/22:2,b;/"},
        {titled, {.skip = 4}, 99, "22:2,b;"},
        {titled, {.skip = 9, .header = true}, 9, "//"},
        {titled, {.skip = 1, .max_line_length = 5}, 99, "9:;18:1,a;22:2,b;"},
        {LITERAL("hdaabb"), {.record_length = 2, .header = true}, 2, "/2:aa;/4:bb;"},
    };
    check_examples(examples, COUNT_OF(examples));
    assert_refused(titled, (splitscan_options){.skip = 2, .header = true, .max_line_length = 5},
                   SPLITSCAN_ERROR_LIMIT, "refused: the header, at offset 10", "max line length");
    for (uint64_t skip = 0; skip <= 5; skip++) {
        sweep(LITERAL(MARK "a\r\n\rbcdef\n\ng"), (splitscan_options){.skip = skip, .header = true});
        sweep(LITERAL("a\r\n\rbcdef\ng\n"), (splitscan_options){.skip = skip, .max_line_length = 4});
        sweep(LITERAL("a|||b|||||c"),
              (splitscan_options){.skip = skip, .delimiter = "||", .delimiter_length = 2});
        sweep(LITERAL("aabbccdd"), (splitscan_options){.skip = skip, .header = true, .record_length = 2});
    }
}

TEST(options_that_contradict_each_other_are_refused) {
    const struct {
        splitscan_options options;
        const char *message;
    } cases[] = {
        {{.record_length = 2, .csv = true}, "only one of"},
        {{.record_start = "a", .delimiter = "b", .delimiter_length = 1}, "only one of"},
        {{.separator = ';'}, "add csv"},
        {{.record_start = "(a"}, "'(a': missing closing parenthesis"},
        {{.record_start = "(a)\\1"}, "refers back"},
        {{.record_start = "(*NO_JIT)a"}, "turns the JIT off"},
        {{.record_start = "(*UTF)a"}, "cannot compile"},
        {{.csv = true, .quote = '|'}, "unless you give one"},
        {{.csv = true, .separator = '\n'}, "none may be a line end"},
        {{.csv = true, .separator = '\\', .escape = '\\'}, "must differ"},
        {{.record_length = 2 * GIB}, "past the limit"},
        {{.record_length = 8, .max_line_length = 8}, "would skip every record"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(LITERAL("a"), cases[i].options, SPLITSCAN_ERROR_ARGUMENT, cases[i].message, "");
}

TEST(random_texts_cuts_and_buffers) {
    const char *const *backends = backend_pairs();
    for (size_t round = 0, next = 0; round < 3000; round++, next = backends[next + 1] ? next + 1 : 0) {
        char backend[64] = "";
        splitscan_options options = completed(random_format(), backend, MIB);
        text content = random_records(&options, 1 + random_below(round % 16 ? 2000 : 90000));
        write_file("random", content);
        snprintf(backend, sizeof backend, "%s,buffer=%zu", backends[next],
                 1 + random_below(content.length + 1));
        splitscan_error error;
        splitscan_reader *reader = splitscan_reader_new(&options, &error);
        assert_ok(&error);
        for (size_t start = 0, length; start < content.length; start += length) {
            length = 1 + random_below(content.length - start);
            splitscan_start_file(reader, "random", start, length, &error);
            check_range(reader, &error, content, &options, start, length);
        }
        splitscan_close(reader);
        free(content.data);
    }
}

RUN_TESTS(CASE(fixed_length_records_belong_to_the_split_that_they_start_in),
          CASE(a_line_end_in_a_quoted_field_ends_no_row), CASE(rows_in_doubt_are_errors),
          CASE(every_pair_of_cuts_in_csv), CASE(each_case_of_csv_at_every_place_in_the_vectors),
          CASE(a_field_of_just_the_max_quoted_length_is_seen_from_any_cut),
          CASE(a_record_starts_at_each_line_that_matches),
          CASE(a_start_that_matched_before_settles_only_what_it_must),
          CASE(no_pattern_takes_more_than_linear_time),
          CASE(skip_and_header_leave_out_records_whichever_splits_hold_them),
          CASE(options_that_contradict_each_other_are_refused), CASE(random_texts_cuts_and_buffers))
