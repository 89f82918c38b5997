/* What the test programs share. Each runs in a scratch directory of its own. */
#pragma once

#include "prng.h"
#include "reference.h"
#include "splitscan.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include <cmocka.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define GIB ((size_t)1 << 30)
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define TEST(name) static void name(__attribute__((unused)) void **state)
#define RUN_TESTS(...)                                                                                       \
    int main(void) {                                                                                         \
        const struct CMUnitTest tests[] = {__VA_ARGS__};                                                     \
        return cmocka_run_group_tests(tests, enter_scratch, leave_scratch) != 0;                             \
    }
#define CASE(name) cmocka_unit_test(name)

int enter_scratch(void **state);
int leave_scratch(void **state);

/* Seeded from $SPLITSCAN_TEST_SEED, or with 1. The seed is printed. */
extern prng test_random;
size_t random_below(size_t bound);

/* Growing bytes, always followed by a NUL. */
typedef struct {
    char *data;
    size_t length;
    size_t capacity;
} text;

#define LITERAL(bytes) ((text){bytes, sizeof(bytes) - 1, 0})
#define NO_DELIMITER ((text){0})

void append(text *target, const void *bytes, size_t length);
void append_format(text *target, const char *format, ...) __attribute__((format(printf, 2, 3)));
void append_random(text *target, size_t length, text alphabet);
/* Records of about `mean` letters, each followed by the terminator, until there are `size` bytes or more. */
text random_lines(size_t size, size_t mean, text terminator);

void write_file(const char *path, text content);
text read_file(const char *path);
/* Runs a shell command, which must succeed. */
void shell(const char *command);

splitscan_options options_with(const char *backend, text delimiter);

/* Every source with every scanner that can run here, ending with NULL. The others are printed. Those named in
 * $SPLITSCAN_TEST_NEEDS must be among them. */
const char *const *backend_pairs(void);
/* The same for each scanner alone, and for each source alone. */
const char *const *scanner_backends(void);
const char *const *source_backends(void);

/* A transcript is "key:value;" for each record, or just "value;" without keys. */
void note_record(text *transcript, splitscan_record record, bool with_keys);
/* Reads to the end, and returns the status. */
splitscan_status transcribe(splitscan_reader *reader, text *transcript, bool with_keys,
                            splitscan_error *error);
/* Returns the number of records skipped. */
uint64_t transcribe_reference(text content, const splitscan_options *options, uint64_t start, uint64_t length,
                              text *transcript, bool with_keys);
/* A whole file through one reader. */
splitscan_status transcribe_file(const char *path, const splitscan_options *options, text *transcript,
                                 splitscan_error *error);
/* Each split of the file through the same reader, with `separator` between them. */
splitscan_status transcribe_splits(const char *path, const splitscan_options *options, const char *separator,
                                   text *transcript, bool with_keys, splitscan_error *error);
/* An ordered job. */
splitscan_status transcribe_plan(const splitscan_plan *plan, const splitscan_options *options,
                                 text *transcript, splitscan_error *error);
splitscan_status transcribe_job(const char *path, const splitscan_options *options, text *transcript,
                                splitscan_error *error);

/* Empties both. */
void assert_same_text(text *found, text *expected, const char *what);
/* Reads the started reader to its end, and compares with the reference. */
void assert_reads_range(splitscan_reader *reader, text content, const splitscan_options *options,
                        uint64_t start, uint64_t length);
void assert_reads_file(const char *path, text content, const splitscan_options *options);
void assert_ok(const splitscan_error *error);
/* The message must hold both parts. */
void assert_error(const splitscan_error *error, splitscan_status status, const char *part,
                  const char *other_part);

/* Runs `body` in a child process, where a failed assertion aborts. Returns its wait status. */
int in_child(void (*body)(void));
