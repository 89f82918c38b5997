/* The reference, the library and the planner against what real Hadoop answered. hadoop/Answers.java describes
 * the file, which $HADOOP_ANSWERS names. */
#include "support.h"

#include <inttypes.h>

#define FIELDS 6

static text from_hex(const char *hex) {
    text bytes = {0};
    for (; *hex; hex += 2)
        append(&bytes, &(char){(char)strtol((char[]){hex[0], hex[1], 0}, NULL, 16)}, 1);
    return bytes;
}

static void note_in_hex(text *transcript, splitscan_record record, bool with_key) {
    if (with_key)
        append_format(transcript, "%" PRIu64 ":", record.offset);
    for (size_t i = 0; i < record.length; i++)
        append_format(transcript, "%02x", (unsigned char)record.data[i]);
    append(transcript, ";", 1);
}

static void check_records(char *const *field) {
    text content = from_hex(field[1]);
    text delimiter = from_hex(field[2]);
    bool with_keys = strcmp(field[0], "values") != 0;
    splitscan_options options = options_with("auto", delimiter);
    options.max_line_length = strtoull(field[3], NULL, 10);
    options.max_split_size = strtoull(field[4], NULL, 10);
    splitscan_error error;
    splitscan_plan *plan =
        splitscan_plan_files(&(splitscan_file){"text", .length = content.length}, 1, &options, &error);
    splitscan_reader *reader = splitscan_reader_new(&options, &error);
    text ours = {0};
    append(&ours, "", 0);
    for (size_t split = 0; split < splitscan_plan_split_count(plan); split++) {
        splitscan_range range = splitscan_plan_range(plan, split, 0);
        splitscan_start_memory(reader, content.data, content.length, range.start, range.length, &error);
        assert_reads_range(reader, content, &options, range.start, range.length);
        append(&ours, "/", split > 0);
        reference_reader reference = reference_open(content.data, content.length, &options);
        for (reference_record record; reference_next(&reference, &record);)
            if (!record.skipped && reference_owns(&record, range.start, range.length))
                note_in_hex(&ours, (splitscan_record){record.value, record.length, record.key}, with_keys);
    }
    if ((strcmp(ours.data, field[5]) != 0) != (strcmp(field[0], "differs") == 0))
        fail_msg("%s of %s by '%s', %s, %s:\nHadoop    %s\nreference %s", field[0], field[1], field[2],
                 field[3], field[4], field[5], ours.data);
    splitscan_close(reader);
    splitscan_plan_free(plan);
    free(ours.data);
    free(content.data);
    free(delimiter.data);
}

static void check_plan(char **field) {
    splitscan_file files[8] = {0};
    size_t count = 0;
    for (char *file; count < COUNT_OF(files) && (file = strsep(&field[1], ",")); count++) {
        files[count].path = strsep(&file, ":");
        files[count].length = strtoull(file, NULL, 10);
    }
    splitscan_options options = splitscan_default_options();
    options.combine = strcmp(field[0], "combined") == 0;
    options.min_split_size = strtoull(field[2], NULL, 10);
    options.block_size = strtoull(field[3], NULL, 10);
    options.max_split_size = strtoull(field[4], NULL, 10);
    splitscan_error error;
    splitscan_plan *plan = splitscan_plan_files(files, count, &options, &error);
    text ours = {0};
    append(&ours, "", 0);
    for (size_t split = 0; split < splitscan_plan_split_count(plan); split++) {
        append(&ours, "/", split > 0);
        for (size_t i = 0; i < splitscan_plan_range_count(plan, split); i++) {
            splitscan_range range = splitscan_plan_range(plan, split, i);
            append_format(&ours, "%s:%" PRIu64 "+%" PRIu64 ";", range.path, range.start, range.length);
        }
    }
    assert_string_equal(ours.data, field[5]);
    splitscan_plan_free(plan);
    free(ours.data);
}

TEST(every_recorded_case) {
    assert_non_null(getenv("HADOOP_ANSWERS"));
    text answers = read_file(getenv("HADOOP_ANSWERS"));
    size_t cases = 0;
    for (char *rest = answers.data, *line; (line = strsep(&rest, "\n")) && *line; cases++) {
        char *field[FIELDS];
        for (size_t i = 0; i < FIELDS; i++)
            assert_non_null(field[i] = strsep(&line, "\t"));
        if (strcmp(field[0], "plain") == 0 || strcmp(field[0], "combined") == 0)
            check_plan(field);
        else
            check_records(field);
    }
    print_message("%zu cases\n", cases);
    assert_true(cases >= 1000);
    free(answers.data);
}

RUN_TESTS(CASE(every_recorded_case))
