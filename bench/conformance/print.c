/* Printing a rule's line, and a failing case as a command that writes it. */
#include "conformance/print.h"

#include "common/memory.h"
#include "common/text.h"

#include <inttypes.h>

#define LONGEST_REPEATED_UNIT 128
#define SHORTEST_REPEAT 40 /* bytes, below which a loop is longer than the text */
#define SHOWN_RECORDS 8
#define SHOWN_BYTES 24

/* As printf(1) reads them between single quotes, in any shell. */
static void print_escaped(const char *bytes, size_t length, bool as_format) {
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)bytes[i];
        bool is_option = as_format && i == 0 && byte == '-';
        if (byte == '\n' || byte == '\r' || byte == '\t')
            printf("\\%c", byte == '\n' ? 'n' : byte == '\r' ? 'r' : 't');
        else if (byte < ' ' || byte > '~' || byte == '\'' || byte == '\\' || is_option)
            printf("\\%03o", byte);
        else
            printf(byte == '%' && as_format ? "%c%%" : "%c", byte);
    }
}

typedef struct {
    size_t unit; /* bytes */
    size_t times;
} repeat;

/* The longest repetition at the start of the text; of no bytes if none is worth a loop. */
static repeat find_repeat(const char *text, size_t size) {
    repeat best = {0};
    for (size_t unit = 1; unit <= MIN(LONGEST_REPEATED_UNIT, size / 2); unit++) {
        size_t end = unit;
        while (end < size && text[end] == text[end - unit])
            end++;
        size_t covered = end - end % unit;
        if (covered - unit >= SHORTEST_REPEAT && covered > best.unit * best.times)
            best = (repeat){unit, end / unit};
    }
    return best;
}

static size_t bytes_before_repeat(const char *text, size_t size) {
    size_t count = 0;
    while (count < size && !find_repeat(text + count, size - count).times)
        count++;
    return count;
}

static void print_input(const test_case *input) {
    bool has_loops = bytes_before_repeat(input->text, input->size) < input->size;
    printf("    input      %s", has_loops ? "{ " : "");
    size_t at = 0;
    do {
        repeat loop = find_repeat(input->text + at, input->size - at);
        size_t length = loop.times ? loop.unit : bytes_before_repeat(input->text + at, input->size - at);
        printf("printf '");
        print_escaped(input->text + at, length, true);
        if (loop.times)
            printf("%%.0s' $(seq %zu); ", loop.times);
        else
            printf(has_loops ? "'; " : "' ");
        at += length * MAX(loop.times, 1);
    } while (at < input->size);
    printf("%s> case.txt\n", has_loops ? "} " : "");
}

static void print_request(const test_case *input) {
    if (input->delimiter.data) {
        printf("    delimiter  '");
        print_escaped(input->delimiter.data, input->delimiter.length, false);
        printf("'\n");
    }
    printf(input->cut_count ? "    splits    " : "    split     ");
    for (size_t i = 0; i <= input->cut_count; i++) {
        size_t start = case_split_start(input, i);
        printf("%s start %zu length %zu", i ? " /" : "", start, case_split_start(input, i + 1) - start);
    }
    printf("\n");
}

static void print_record(const splitscan_record *record, bool with_key) {
    if (with_key)
        printf(" %" PRIu64 ":'", record->offset);
    else
        printf(" '");
    size_t shown = record->length > 2 * SHOWN_BYTES ? SHOWN_BYTES / 2 : record->length;
    print_escaped(record->data, shown, false);
    if (shown == record->length) {
        printf("'");
        return;
    }
    printf("'...'");
    print_escaped(record->data + record->length - shown, shown, false);
    printf("' (%zu bytes)", record->length);
}

/* Up to SHOWN_RECORDS from `first` on, with a slash where a split ends. */
static void print_records(const reading *records, size_t first, bool with_keys, const size_t *split_ends,
                          size_t cut_count) {
    size_t end = MIN(records->listed_count, first + SHOWN_RECORDS);
    if (first)
        printf(" (%zu right records)", first);
    for (size_t i = first; i <= end; i++) {
        for (size_t cut = 0; cut < cut_count; cut++)
            printf("%s", split_ends[cut] == i ? " /" : "");
        if (i < end)
            print_record(&records->listed[i], with_keys);
    }
    if (end < records->listed_count)
        printf(" (%zu more)", records->listed_count - end);
    printf("%s\n", records->listed_count ? "" : " no record");
}

static void print_sums(const reading *sums, bool with_keys) {
    printf(" %" PRIu64 " ", sums->records);
    printf(with_keys ? "%" PRIu64 : "-", sums->key_sum);
    printf(" %" PRIu64 "\n", sums->length_sum);
}

static void print_failure(const rule *checked_rule, const test_case *input, const case_result *result) {
    print_input(input);
    print_request(input);
    bool with_keys = checked_rule->check != CHECK_VALUES && !result->found.lacks_keys;
    size_t difference = first_difference(&result->expected, &result->found, with_keys);
    size_t first = difference < SHOWN_RECORDS - 1 ? 0 : difference;
    printf("    expected  ");
    if (result->listed)
        print_records(&result->expected, first, with_keys, NULL, 0);
    else
        print_sums(&result->expected, with_keys);
    printf("    came      ");
    if (result->problem) {
        char *problem = printable(result->problem);
        printf(" no answer: %s\n", problem);
        free(problem);
    } else if (result->listed) {
        print_records(&result->found, first, with_keys, result->split_ends, input->cut_count);
    } else {
        print_sums(&result->found, with_keys);
    }
}

static const char *remark_on(const rule *checked_rule, const rule_result *result) {
    if (result->outcome == RULE_NOT_APPLICABLE && !result->unsupported)
        return " (it needs a rule above that did not pass)";
    if (result->outcome == RULE_NOT_APPLICABLE)
        return checked_rule->check == CHECK_KEYS ? " (it gives none)" : " (unsupported)";
    if (result->outcome == RULE_PASSED && result->other_ownership)
        return " (by another ownership rule than Hadoop's)";
    return result->outcome == RULE_PASSED && result->unsupported ? " (some cases unsupported)" : "";
}

void print_rule_result(const rule *checked_rule, const rule_result *result) {
    static const char *const words[] = {[RULE_PASSED] = "pass",
                                        [RULE_FAILED] = "FAIL",
                                        [RULE_NOT_APPLICABLE] = "n/a",
                                        [RULE_WAIVED] = "waived"};
    printf("%-22s %-6s %s%s\n", checked_rule->name, words[result->outcome], checked_rule->summary,
           remark_on(checked_rule, result));
    if (result->outcome == RULE_FAILED)
        print_failure(checked_rule, &result->input, &result->result);
    fflush(stdout);
}
