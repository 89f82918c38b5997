/* Deciding whether a reader is right on one case. */
#include "conformance/judge.h"

#include "common/memory.h"
#include "common/messages.h"
#include "system/output_file.h"

#include <fcntl.h>
#include <unistd.h>

void tested_reader_open(tested_reader *reader, const char *command, double timeout) {
    const char *chosen = getenv("TMPDIR");
    char *directory = absolute_path(chosen && *chosen ? chosen : "/tmp");
    *reader = (tested_reader){.client = {.command = command, .timeout = timeout},
                              .path = format_text("%s/splitscan-case-XXXXXX", directory)};
    reader->file = mkostemp(reader->path, O_CLOEXEC);
    if (reader->file < 0)
        die(STATUS_FAILURE, "%s: cannot create a file for the cases: %m; TMPDIR chooses another directory",
            directory);
    remove_on_exit(reader->path);
    free(directory);
}

void tested_reader_close(tested_reader *reader) {
    reader_stop(&reader->client);
    unlink(reader->path);
    remove_on_exit(NULL);
    close(reader->file);
    free(reader->path);
}

static void store_case(const tested_reader *reader, const test_case *input) {
    ssize_t written = pwrite(reader->file, input->text, input->size, 0);
    int failure = written == (ssize_t)input->size ? ftruncate(reader->file, written) : -1;
    if (failure)
        die(STATUS_FAILURE, "%s: cannot write %zu bytes; TMPDIR chooses another directory", reader->path,
            input->size);
}

/* Returns whether each split that the reader gave ends where Hadoop's would. */
static bool read_reference(const test_case *input, case_result *result) {
    reference_reader reference = case_reference(input);
    bool same_owners = true;
    for (size_t split = 0;;) {
        reference_record record;
        bool found = reference_next(&reference, &record);
        if (!found)
            return same_owners;
        while (split + 1 < result->split_count && result->split_ends[split] <= result->expected.records)
            split++;
        size_t start = case_split_start(input, split);
        same_owners &= reference_owns(&record, start, case_split_start(input, split + 1) - start);
        char *value = memcpy(checked(malloc(record.length + 1)), record.value, record.length);
        reading_add(&result->expected, (splitscan_record){value, record.length, record.key});
    }
}

static reply_kind ask_for_splits(tested_reader *reader, const test_case *input, case_result *result) {
    reply_kind reply = REPLY_ANSWER;
    for (size_t split = 0; reply == REPLY_ANSWER && split <= input->cut_count; split++) {
        size_t start = case_split_start(input, split);
        reader_request request = {result->listed,
                                  reader->path,
                                  start,
                                  case_split_start(input, split + 1) - start,
                                  input->size,
                                  input->delimiter.data,
                                  input->delimiter.length};
        reply = reader_ask(&reader->client, &request, &result->found);
        *APPEND(result->split_ends, result->split_count) = result->found.records;
    }
    return reply;
}

/* The outcome is CASE_RIGHT for any answer. A reader that does not list is checked by its sums. */
static case_result read_case(tested_reader *reader, const test_case *input, bool list) {
    static const case_outcome outcomes[] = {[REPLY_ANSWER] = CASE_RIGHT,
                                            [REPLY_UNSUPPORTED] = CASE_UNSUPPORTED,
                                            [REPLY_ERROR] = CASE_UNANSWERED,
                                            [REPLY_BROKEN] = CASE_UNANSWERED,
                                            [REPLY_LATE] = CASE_LATE};
    case_result result = {.listed = list};
    reply_kind reply = ask_for_splits(reader, input, &result);
    if (reply == REPLY_UNSUPPORTED && list) {
        case_result_free(&result);
        return read_case(reader, input, false);
    }
    result.outcome = outcomes[reply];
    result.problem = reply == REPLY_ANSWER ? NULL : checked(strdup(reader->client.problem));
    result.other_ownership = !read_reference(input, &result);
    return result;
}

size_t first_difference(const reading *expected, const reading *found, bool with_keys) {
    size_t index = 0;
    for (; index < MIN(expected->listed_count, found->listed_count); index++) {
        const splitscan_record *due = &expected->listed[index];
        const splitscan_record *given = &found->listed[index];
        if (due->length != given->length || memcmp(due->data, given->data, due->length) != 0 ||
            (with_keys && due->offset != given->offset))
            break;
    }
    return index;
}

static bool same_sums(const reading *one, const reading *other, bool with_keys) {
    return one->records == other->records && one->length_sum == other->length_sum &&
           (!with_keys || one->lacks_keys || other->lacks_keys || one->key_sum == other->key_sum);
}

static bool is_right(const case_result *result, bool with_keys) {
    with_keys &= !result->found.lacks_keys;
    return result->outcome == CASE_RIGHT && same_sums(&result->expected, &result->found, with_keys) &&
           (!result->listed ||
            first_difference(&result->expected, &result->found, with_keys) == result->found.records);
}

/* Whether a wrong answer stays wrong without what the rule is about: keys, the verb `sum`, or the cuts. */
static bool is_wrong_anyway(tested_reader *reader, rule_check check, const test_case *input,
                            const case_result *result) {
    bool values_right = is_right(result, false);
    if (check == CHECK_VALUES || check == CHECK_KEYS)
        return check == CHECK_KEYS && !values_right;
    test_case unsplit = *input;
    unsplit.cut_count = 0;
    case_result control = read_case(reader, &unsplit, true);
    bool wrong = check == CHECK_SUM ? same_sums(&control.found, &result->found, true)
                                    : !is_right(&control, values_right);
    case_result_free(&control);
    return wrong;
}

case_result judge_case(tested_reader *reader, rule_check check, const test_case *input) {
    store_case(reader, input);
    case_result result = read_case(reader, input, check != CHECK_SUM);
    if (result.outcome != CASE_RIGHT)
        return result;
    if (check == CHECK_KEYS && result.found.lacks_keys) {
        result.outcome = CASE_UNSUPPORTED;
    } else if (!is_right(&result, check != CHECK_VALUES)) {
        /* Until some rule has failed, no wrong answer is excused. */
        bool excused = reader->has_known_fault ? is_wrong_anyway(reader, check, input, &result) : false;
        result.outcome = excused ? CASE_OF_ANOTHER_RULE : CASE_WRONG;
    }
    return result;
}

void case_result_free(case_result *result) {
    reading_free(&result->expected);
    reading_free(&result->found);
    free(result->split_ends);
    free(result->problem);
    *result = (case_result){0};
}
