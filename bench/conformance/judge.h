/* Giving one case to a reader, and comparing its reply with the reference's records. */
#pragma once

#include "conformance/rules.h"
#include "subjects/reader_client.h"

/* The reader, and the file through which it gets the cases. */
typedef struct {
    reader_client client;
    char *path;
    int file;
    bool has_known_fault; /* an earlier rule failed or was waived */
} tested_reader;

typedef enum {
    CASE_RIGHT,
    CASE_UNSUPPORTED,
    CASE_OF_ANOTHER_RULE, /* it is wrong, but not for the rule's reason */
    CASE_WRONG,
    CASE_UNANSWERED, /* an error, a crash or nonsense */
    CASE_LATE
} case_outcome;

typedef struct {
    case_outcome outcome;
    bool other_ownership; /* its splits are right, but do not hold the records that Hadoop's do */
    bool listed;          /* false: `found` has only sums */
    reading expected;
    reading found;
    size_t *split_ends; /* how many records it had given after each split */
    size_t split_count;
    char *problem; /* where it gave no answer */
} case_result;

void tested_reader_open(tested_reader *reader, const char *command, double timeout);
void tested_reader_close(tested_reader *reader);

case_result judge_case(tested_reader *reader, rule_check check, const test_case *input);
void case_result_free(case_result *result);

/* The index of the first record at which two lists differ, or the length of the shorter. */
size_t first_difference(const reading *expected, const reading *found, bool with_keys);
