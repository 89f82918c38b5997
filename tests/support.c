/* Scratch directories, texts, transcripts and assertions for the test programs. */
#include "support.h"

#include <ftw.h>
#include <inttypes.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>

prng test_random = {1};
static char scratch[] = "scratch-XXXXXX";

int enter_scratch(void **state) {
    (void)state;
    const char *seed = getenv("SPLITSCAN_TEST_SEED");
    test_random.state = seed ? strtoull(seed, NULL, 10) : 1;
    print_message("SPLITSCAN_TEST_SEED=%" PRIu64 "\n", test_random.state);
    unsetenv("SPLITSCAN_BACKEND");
    umask(022);
    return !mkdtemp(scratch) || chmod(scratch, 0755) != 0 || chdir(scratch) != 0;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

int leave_scratch(void **state) {
    (void)state;
    return chdir("..") != 0 || nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS) != 0;
}

size_t random_below(size_t bound) {
    return prng_below(&test_random, bound);
}

/* Through a pointer, which the fault tests' wrapping of realloc does not reach. */
extern void *(*unwrapped_realloc)(void *, size_t);
__attribute__((weak)) void *(*unwrapped_realloc)(void *, size_t) = realloc;

void append(text *target, const void *bytes, size_t length) {
    if (target->length + length >= target->capacity) {
        target->capacity = 2 * (target->length + length) + 64;
        if (!(target->data = unwrapped_realloc(target->data, target->capacity)))
            abort();
    }
    if (length)
        memcpy(target->data + target->length, bytes, length);
    target->data[target->length += length] = '\0';
}

void append_format(text *target, const char *format, ...) {
    char piece[512];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(piece, sizeof piece, format, arguments);
    va_end(arguments);
    append(target, piece, MIN((size_t)length, sizeof piece - 1));
}

void append_random(text *target, size_t length, text alphabet) {
    append(target, "", 0);
    while (length--)
        append(target, &alphabet.data[random_below(alphabet.length)], 1);
}

text random_lines(size_t size, size_t mean, text terminator) {
    text lines = {0};
    do {
        append_random(&lines, random_below(2 * mean + 1), LITERAL("abcdefghijklmnopqrstuvwxyz "));
        append(&lines, terminator.data, terminator.length);
    } while (lines.length < size);
    return lines;
}

void write_file(const char *path, text content) {
    unlink(path); /* ext4 flushes a file that is rewritten in place, which is slow */
    FILE *file = fopen(path, "we");
    assert_non_null(file);
    assert_true(!content.length || fwrite(content.data, 1, content.length, file) == content.length);
    assert_int_equal(fclose(file), 0);
}

text read_file(const char *path) {
    FILE *file = fopen(path, "re");
    assert_non_null(file);
    text content = {0};
    char piece[4096];
    size_t got;
    do
        append(&content, piece, got = fread(piece, 1, sizeof piece, file));
    while (got);
    fclose(file);
    return content;
}

void shell(const char *command) {
    if (system(command) != 0)
        fail_msg("this failed: %s", command);
}

splitscan_options options_with(const char *backend, text delimiter) {
    splitscan_options options = splitscan_default_options();
    options.backend = backend;
    options.delimiter = delimiter.data;
    options.delimiter_length = delimiter.length;
    return options;
}

typedef struct {
    char storage[64][32];
    const char *names[65];
    size_t count;
} backend_list;

static void add_if_available(backend_list *list, const char *source, const char *scanner) {
    char *name = list->storage[list->count];
    snprintf(name, sizeof list->storage[0], "%s+%s", source, scanner);
    splitscan_options options = options_with(name, NO_DELIMITER);
    splitscan_error error;
    const char *needs = getenv("SPLITSCAN_TEST_NEEDS");
    /* On a file, since a file system may refuse a source. */
    write_file("probe", LITERAL("x"));
    splitscan_close(splitscan_open("probe", &options, &error));
    if (error.status == SPLITSCAN_OK)
        list->names[list->count++] = name;
    else if (error.status != SPLITSCAN_ERROR_UNAVAILABLE || (needs && strstr(needs, name)))
        fail_msg("%s", error.message);
    else
        print_message("NOT TESTED: %s: %s\n", name, error.message);
}

static const char *const *list_backends(backend_list *list, const char *only_source,
                                        const char *only_scanner) {
    if (list->count)
        return list->names;
    for (size_t source = 0; splitscan_source_name(source); source++)
        for (size_t scanner = 0; splitscan_scanner_name(scanner); scanner++)
            if ((!only_source || strcmp(only_source, splitscan_source_name(source)) == 0) &&
                (!only_scanner || strcmp(only_scanner, splitscan_scanner_name(scanner)) == 0))
                add_if_available(list, splitscan_source_name(source), splitscan_scanner_name(scanner));
    assert_true(list->count >= 2);
    return list->names;
}

const char *const *backend_pairs(void) {
    static backend_list list;
    return list_backends(&list, NULL, NULL);
}

const char *const *scanner_backends(void) {
    static backend_list list;
    return list_backends(&list, "mmap", NULL);
}

const char *const *source_backends(void) {
    static backend_list list;
    return list_backends(&list, NULL, "memchr");
}

void note_record(text *transcript, splitscan_record record, bool with_keys) {
    if (with_keys)
        append_format(transcript, "%" PRIu64 ":", record.offset);
    append(transcript, record.data, record.length);
    append(transcript, ";", 1);
}

splitscan_status transcribe(splitscan_reader *reader, text *transcript, bool with_keys,
                            splitscan_error *error) {
    append(transcript, "", 0);
    splitscan_iterator records = splitscan_iterate(reader, error);
    for (splitscan_record record; splitscan_next(&records, &record);)
        note_record(transcript, record, with_keys);
    return error->status;
}

uint64_t transcribe_reference(text content, const splitscan_options *options, uint64_t start, uint64_t length,
                              text *transcript, bool with_keys) {
    reference_reader reference = reference_open(content.data, content.length, options);
    uint64_t skipped = 0;
    append(transcript, "", 0);
    for (reference_record record; reference_next(&reference, &record);) {
        if (!reference_owns(&record, start, length))
            continue;
        skipped += record.skipped;
        if (!record.skipped)
            note_record(transcript, (splitscan_record){record.value, record.length, record.key}, with_keys);
    }
    reference_close(&reference);
    return skipped;
}

splitscan_status transcribe_file(const char *path, const splitscan_options *options, text *transcript,
                                 splitscan_error *error) {
    splitscan_reader *reader = splitscan_open(path, options, error);
    if (reader)
        transcribe(reader, transcript, true, error);
    splitscan_close(reader);
    return error->status;
}

splitscan_status transcribe_splits(const char *path, const splitscan_options *options, const char *separator,
                                   text *transcript, bool with_keys, splitscan_error *error) {
    splitscan_plan *plan = splitscan_plan_paths(&path, 1, options, error);
    splitscan_reader *reader = plan ? splitscan_reader_new(options, error) : NULL;
    for (size_t split = 0; !error->status && split < splitscan_plan_split_count(plan); split++) {
        append(transcript, separator, split ? strlen(separator) : 0);
        if (splitscan_start_split(reader, plan, split, error) == SPLITSCAN_OK)
            transcribe(reader, transcript, with_keys, error);
    }
    splitscan_close(reader);
    splitscan_plan_free(plan);
    return error->status;
}

static bool note_batch(splitscan_worker *worker, const splitscan_batch *batch) {
    for (size_t i = 0; i < batch->count; i++)
        note_record(worker->state, splitscan_batch_record(batch, i), true);
    return true;
}

static bool hand_in(splitscan_worker *worker) {
    text *own = worker->state;
    if (!splitscan_wait_turn(worker))
        return false;
    append(worker->context, own->data, own->length);
    own->length = 0;
    return true;
}

static void free_notes(splitscan_worker *worker) {
    free(((text *)worker->state)->data);
}

splitscan_status transcribe_plan(const splitscan_plan *plan, const splitscan_options *options,
                                 text *transcript, splitscan_error *error) {
    splitscan_job job = {transcript, sizeof(text), note_batch, hand_in, free_notes, .ordered = true};
    return splitscan_run(plan, &job, options, NULL, error);
}

splitscan_status transcribe_job(const char *path, const splitscan_options *options, text *transcript,
                                splitscan_error *error) {
    splitscan_plan *plan = splitscan_plan_paths(&path, 1, options, error);
    if (plan)
        transcribe_plan(plan, options, transcript, error);
    splitscan_plan_free(plan);
    return error->status;
}

void assert_same_text(text *found, text *expected, const char *what) {
    append(found, "", 0);
    append(expected, "", 0);
    if (found->length != expected->length || memcmp(found->data, expected->data, found->length) != 0) {
        size_t at = 0;
        while (at < MIN(found->length, expected->length) && found->data[at] == expected->data[at])
            at++;
        at -= MIN(at, 40);
        fail_msg("%s, from byte %zu of the transcript:\nfound    %.120s\nexpected %.120s", what, at,
                 found->data + at, expected->data + at);
    }
    free(found->data);
    free(expected->data);
    *found = *expected = (text){0};
}

void assert_reads_range(splitscan_reader *reader, text content, const splitscan_options *options,
                        uint64_t start, uint64_t length) {
    text found = {0};
    text expected = {0};
    splitscan_error error;
    transcribe(reader, &found, true, &error);
    assert_ok(&error);
    uint64_t skipped = transcribe_reference(content, options, start, length, &expected, true);
    char what[256];
    snprintf(what, sizeof what, "%s, delimiter '%.*s', max %" PRIu64 ", range %" PRIu64 "+%" PRIu64 " of %zu",
             options->backend ? options->backend : "auto", (int)MIN(options->delimiter_length, 40),
             options->delimiter ? options->delimiter : "", options->max_line_length, start, length,
             content.length);
    assert_same_text(&found, &expected, what);
    assert_int_equal(splitscan_reader_progress(reader).skipped, skipped);
}

void assert_reads_file(const char *path, text content, const splitscan_options *options) {
    splitscan_error error;
    splitscan_reader *reader = splitscan_open(path, options, &error);
    assert_ok(&error);
    assert_reads_range(reader, content, options, 0, content.length);
    splitscan_close(reader);
}

void assert_ok(const splitscan_error *error) {
    if (error->status != SPLITSCAN_OK)
        fail_msg("%s", error->message);
}

void assert_error(const splitscan_error *error, splitscan_status status, const char *part,
                  const char *other_part) {
    if (error->status != status || !strstr(error->message, part) || !strstr(error->message, other_part) ||
        strchr(error->message, '\n'))
        fail_msg("status %d, '%s': expected status %d with '%s' and '%s'", error->status, error->message,
                 status, part, other_part);
}

int in_child(void (*body)(void)) {
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        setenv("CMOCKA_TEST_ABORT", "1", 1);
        signal(SIGBUS, SIG_DFL);
        signal(SIGSEGV, SIG_DFL);
        body();
        _exit(0);
    }
    int status = -1;
    waitpid(child, &status, 0);
    return status;
}
