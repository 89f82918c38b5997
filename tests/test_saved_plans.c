/* Choosing a plan's splits, saving them, and loading them again. */
#include "format_checks.h"

static splitscan_error error;

static bool keep_line(void *context, const char *line, size_t length) {
    append(context, line, length);
    return true;
}

static text save(const splitscan_plan *plan, const splitscan_options *options) {
    text saved = {0};
    splitscan_plan_save(plan, options, keep_line, &saved, &error);
    assert_ok(&error);
    return saved;
}

static splitscan_plan *save_and_load(splitscan_plan *plan, const splitscan_options *options,
                                     splitscan_options *loaded_options) {
    text saved = save(plan, options);
    splitscan_plan_free(plan);
    plan = splitscan_plan_parse(saved.data, saved.length, loaded_options, &error);
    assert_ok(&error);
    free(saved.data);
    return plan;
}

static splitscan_options format_for_short_texts(void) {
    static const splitscan_options formats[] = {{.csv = false},
                                                {.delimiter = "aa", .delimiter_length = 2},
                                                {.csv = true},
                                                {.csv = true, .separator = ',', .escape = '\\'},
                                                {.record_start = "\\d\\d-"},
                                                {.record_length = 1},
                                                {.record_length = 3}};
    splitscan_options options = formats[random_below(COUNT_OF(formats))];
    options.max_split_size = options.block_size = UINT64_MAX;
    options.skip = random_below(2) * random_below(3);
    options.header = random_below(2);
    return options;
}

static void transcribe_split(const splitscan_plan *plan, size_t split, const text *files,
                             const splitscan_options *options, text *transcript) {
    for (size_t i = 0; i < splitscan_plan_range_count(plan, split); i++) {
        splitscan_range range = splitscan_plan_range(plan, split, i);
        transcribe_reference(files[range.path[0] - '0'], options, range.start, range.length, transcript,
                             true);
    }
}

static void check_random_choice(const splitscan_options *options, const text *files) {
    splitscan_plan *whole = splitscan_plan_paths((const char *[]){"0", "1", "1"}, 3, options, &error);
    assert_ok(&error);
    size_t count = splitscan_plan_split_count(whole);
    splitscan_span *spans = calloc(count + 1, sizeof *spans);
    text expected = {0};
    size_t sure = random_below(count);
    for (size_t split = 0; split < count; split++) {
        spans[count - 1 - split] = (splitscan_span){split, split == sure || random_below(3)};
        if (spans[count - 1 - split].count)
            transcribe_split(whole, split, files, options, &expected);
    }
    splitscan_options loaded = splitscan_default_options();
    loaded.threads = 1 + (unsigned)random_below(3);
    splitscan_plan *plan = splitscan_plan_select(whole, spans, count, &error);
    plan = save_and_load(plan, options, &loaded);
    for (size_t i = 0; i < count; i++)
        assert_int_equal(splitscan_plan_next_split(plan, spans[i].first) == spans[i].first, spans[i].count);
    text found = {0};
    transcribe_plan(plan, &loaded, &found, &error);
    assert_ok(&error);
    assert_same_text(&found, &expected, "the chosen splits");
    splitscan_plan_free(plan);
    splitscan_plan_free(whole);
    free(spans);
}

TEST(any_choice_of_splits_gives_their_records_after_saving) {
    for (int round = 0; round < 1000; round++) {
        splitscan_options options = format_for_short_texts();
        options.combine = random_below(2);
        options.lines_per_split = random_below(2) * random_below(4);
        text files[] = {random_sound_records(&options, 1 + random_below(60)),
                        random_sound_records(&options, 6 + random_below(60))};
        options.max_split_size = 1 + (files[0].length + files[1].length) / (1 + random_below(12));
        write_file("0", files[0]);
        write_file("1", files[1]);
        check_random_choice(&options, files);
        free(files[0].data);
        free(files[1].data);
    }
}

/* Large enough for a job to cut tasks inside the chosen splits. */
TEST(a_job_reads_a_choice_of_large_splits) {
    text rows = {0};
    while (rows.length < 5 * MIB)
        append_format(&rows, "%zu,\"\n%0*d,\"\"\n\"\n", rows.length, (int)random_below(300), 0);
    text files[] = {LITERAL("id\n\"\n\"\n"), rows};
    write_file("0", files[0]);
    write_file("1", files[1]);
    for (int round = 0; round < 4; round++) {
        splitscan_options options = splitscan_default_options();
        options.csv = options.header = true;
        options.max_split_size = MIB + random_below(MIB);
        check_random_choice(&options, files);
    }
    free(rows.data);
}

TEST(each_split_has_its_number_of_records) {
    for (int round = 0; round < 3000; round++) {
        splitscan_options options = format_for_short_texts();
        options.lines_per_split = 1 + random_below(4);
        options.backend = "read,buffer=7";
        text content = random_sound_records(&options, 1 + random_below(200));
        write_file("0", content);
        text expected = {0};
        reference_reader reference = reference_open(content.data, content.length, &options);
        size_t count = 0;
        for (reference_record record; reference_next(&reference, &record); count++) {
            bool starts_split = count > 0 && count % options.lines_per_split == 0 && record.deciding_byte > 0;
            append(&expected, "/", starts_split);
            note_record(&expected, (splitscan_record){record.value, record.length, record.key}, true);
        }
        reference_close(&reference);
        text found = {0};
        transcribe_splits("0", &options, "/", &found, true, &error);
        assert_ok(&error);
        assert_same_text(&found, &expected, "counted splits");
        free(content.data);
    }
}

TEST(shards_take_each_split_once_and_are_even) {
    for (int round = 0; round < 300; round++) {
        splitscan_file files[20];
        uint64_t total = 0;
        for (size_t i = 0; i < COUNT_OF(files); i++)
            total +=
                (files[i] = (splitscan_file){"a", .length = 1 + random_below(300), .block_size = 100}).length;
        splitscan_plan *plan = splitscan_plan_files(files, COUNT_OF(files), NULL, &error);
        size_t shards = 1 + random_below(60);
        size_t next = 0;
        for (size_t i = 0; i < shards; i++) {
            splitscan_plan *shard = splitscan_plan_shard(plan, i, shards, &error);
            uint64_t bytes = 0;
            for (; splitscan_plan_next_split(shard, next) < splitscan_plan_split_count(plan); next++) {
                assert_int_equal(splitscan_plan_next_split(shard, bytes ? next : 0), next);
                bytes += splitscan_plan_range(shard, next, 0).length;
            }
            assert_true(llabs((long long)bytes - (long long)(total / shards)) <= 110 + 1);
            splitscan_plan_free(shard);
        }
        assert_int_equal(next, splitscan_plan_split_count(plan));
        assert_null(splitscan_plan_shard(plan, shards, shards, &error));
        assert_error(&error, SPLITSCAN_ERROR_ARGUMENT, "no shard", "counted from 0");
        splitscan_plan_free(plan);
    }
}

TEST(one_split_of_a_huge_plan_keeps_its_number_and_hosts) {
    splitscan_block blocks[] = {{0, 1000, (const char *[]){"north", NULL}, NULL},
                                {1000, GIB, (const char *[]){"south", NULL}, NULL}};
    splitscan_plan *whole =
        splitscan_plan_files(&(splitscan_file){"far", GIB, KIB, blocks, 2}, 1, NULL, &error);
    splitscan_plan *plan = splitscan_plan_select(whole, &(splitscan_span){777777, 1}, 1, &error);
    splitscan_plan_free(whole);
    assert_string_equal(splitscan_plan_range(plan, 777777, 0).hosts[0], "south");
    plan = save_and_load(plan, NULL, NULL);
    assert_int_equal(splitscan_plan_split_count(plan), MIB);
    assert_int_equal(splitscan_plan_next_split(plan, 0), 777777);
    assert_int_equal(splitscan_plan_range(plan, 777777, 0).start, 777777 * KIB);
    assert_null(splitscan_plan_range(plan, 0, 0).path);
    splitscan_reader *reader = splitscan_reader_new(NULL, &error);
    splitscan_start_split(reader, plan, 0, &error);
    assert_error(&error, SPLITSCAN_ERROR_ARGUMENT, "split 0 is not among the 1", "1048576");
    splitscan_close(reader);
    splitscan_plan_free(plan);
}

TEST(a_plan_that_is_cut_anywhere_is_refused) {
    write_file("0", LITERAL("a\nb\nc\n"));
    splitscan_options options = splitscan_default_options();
    options.max_split_size = 2;
    splitscan_plan *plan = splitscan_plan_paths((const char *[]){"0"}, 1, &options, &error);
    text saved = save(plan, &options);
    for (size_t length = 0; length < saved.length - 1; length++) {
        assert_null(splitscan_plan_parse(saved.data, length, &options, &error));
        assert_error(&error, SPLITSCAN_ERROR_DATA, "the saved plan: ", "");
    }
    free(saved.data);
    splitscan_plan_free(plan);
}

TEST(a_plan_with_a_changed_byte_fails_or_reads_the_same) {
    write_file("0", LITERAL("id\na\nb\n"));
    write_file("1", LITERAL("id\nc\n"));
    splitscan_options options = splitscan_default_options();
    options.max_split_size = 4;
    options.header = options.combine = true;
    splitscan_plan *plan = splitscan_plan_paths((const char *[]){"0", "1"}, 2, &options, &error);
    text saved = save(plan, &options);
    splitscan_plan_free(plan);
    for (size_t bit = 0; bit < 8 * saved.length; bit++) {
        saved.data[bit / 8] ^= (char)(1 << bit % 8);
        splitscan_options loaded = splitscan_default_options();
        plan = splitscan_plan_parse(saved.data, saved.length, &loaded, &error);
        text found = {0};
        if (plan && transcribe_plan(plan, &loaded, &found, &error) == SPLITSCAN_OK)
            assert_string_equal(found.data, "3:a;5:b;3:c;");
        free(found.data);
        splitscan_plan_free(plan);
        saved.data[bit / 8] ^= (char)(1 << bit % 8);
    }
    free(saved.data);
}

static bool refuse_line(void *context, const char *line, size_t length) {
    (void)context, (void)line, (void)length;
    return false;
}

TEST(saving_fails_for_a_file_that_was_replaced_or_if_cancelled) {
    write_file("0", LITERAL("a\n"));
    splitscan_plan *plan = splitscan_plan_paths((const char *[]){"0"}, 1, NULL, &error);
    assert_int_equal(splitscan_plan_save(plan, NULL, refuse_line, NULL, &error), SPLITSCAN_CANCELLED);
    shell("echo other >new && mv new 0");
    splitscan_plan_save(plan, NULL, refuse_line, NULL, &error);
    assert_error(&error, SPLITSCAN_ERROR_CHANGED, "0: ", "replaced");
    splitscan_plan_free(plan);
}

static void save_a_file_that_cannot_be_read(void) {
    const uid_t nobody = 65534; /* root reads everything */
    assert_true(geteuid() != 0 || setuid(nobody) == 0);
    write_file("open/secret", LITERAL("a\n"));
    shell("touch open/empty && chmod 0 open/*");
    splitscan_plan *plan =
        save_and_load(splitscan_plan_paths((const char *[]){"open"}, 1, NULL, &error), NULL, NULL);
    shell("chmod 600 open/*");
    text found = {0};
    assert_int_equal(transcribe_plan(plan, NULL, &found, &error), SPLITSCAN_OK);
    assert_string_equal(found.data, "0:a;");
    shell("echo a >open/new && touch -d yesterday open/new && mv open/new open/secret");
    transcribe_plan(plan, NULL, &found, &error);
    assert_error(&error, SPLITSCAN_ERROR_CHANGED, "open/secret: ", "modification time");
}

TEST(a_file_that_cannot_be_read_is_saved_with_its_time) {
    shell("mkdir -m 777 open");
    assert_int_equal(in_child(save_a_file_that_cannot_be_read), 0);
}

RUN_TESTS(CASE(any_choice_of_splits_gives_their_records_after_saving),
          CASE(a_job_reads_a_choice_of_large_splits), CASE(each_split_has_its_number_of_records),
          CASE(shards_take_each_split_once_and_are_even),
          CASE(one_split_of_a_huge_plan_keeps_its_number_and_hosts),
          CASE(a_plan_that_is_cut_anywhere_is_refused),
          CASE(a_plan_with_a_changed_byte_fails_or_reads_the_same),
          CASE(saving_fails_for_a_file_that_was_replaced_or_if_cancelled),
          CASE(a_file_that_cannot_be_read_is_saved_with_its_time))
