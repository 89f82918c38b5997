/* The Arrow stream, through its C interface alone. */
#include "splitscan_arrow.h"
#include "support.h"

#include <errno.h>
#include <fcntl.h>

static splitscan_error error;
static splitscan_plan *plan;
static struct ArrowArrayStream stream;

static void open_stream(const char *path, const splitscan_options *options, unsigned flags) {
    plan = splitscan_plan_paths(&path, 1, options, &error);
    assert_ok(&error);
    splitscan_arrow_stream(plan, options, flags, &stream, &error);
    assert_ok(&error);
}

static void close_stream(void) {
    stream.release(&stream);
    assert_null(stream.release);
    splitscan_plan_free(plan);
}

static bool next_batch(struct ArrowArray *batch) {
    error = stream.get_next(&stream, batch) ? *splitscan_arrow_error(&stream) : (splitscan_error){0};
    return batch->release;
}

/* Also checks the view against the specification. */
static splitscan_record view_at(const struct ArrowArray *column, int64_t row) {
    const int32_t *view = (const int32_t *)column->buffers[1] + 4 * row;
    splitscan_record value = {(const char *)(view + 1), (size_t)view[0], 0};
    if (value.length <= 12) {
        assert_true(memcmp(value.data + value.length, (char[12]){0}, 12 - value.length) == 0);
        return value;
    }
    const int64_t *sizes = column->buffers[column->n_buffers - 1];
    assert_true(view[2] >= 0 && view[2] < column->n_buffers - 3 && view[3] >= 0);
    assert_true((int64_t)view[3] + view[0] <= sizes[view[2]]);
    value.data = (const char *)column->buffers[2 + view[2]] + view[3];
    assert_true(memcmp(value.data, view + 1, 4) == 0);
    return value;
}

/* Its last two columns are `offset` and `value`. */
static void note_batch(text *transcript, struct ArrowArray *batch) {
    struct ArrowArray **value = &batch->children[batch->n_children - 1];
    for (int64_t row = 0; row < batch->length; row++) {
        splitscan_record record = view_at(*value, row);
        record.offset = ((const uint64_t *)value[-1]->buffers[1])[row];
        note_record(transcript, record, true);
    }
    batch->release(batch);
}

/* Some batches are released at once, so that their memory is used again. The others are read only after the
 * stream is gone. */
static text transcribe_stream(const char *path, const splitscan_options *options, unsigned flags) {
    static struct {
        struct ArrowArray batch;
        text transcript;
    } parts[10000];
    size_t count = 0;
    open_stream(path, options, flags | SPLITSCAN_ARROW_OFFSET);
    for (; next_batch(&parts[count].batch); assert_true(++count < COUNT_OF(parts)))
        if (random_below(3))
            note_batch(&parts[count].transcript, &parts[count].batch);
    close_stream();
    text transcript = {0};
    for (size_t i = 0; i < count; i++) {
        if (parts[i].batch.release)
            note_batch(&parts[i].transcript, &parts[i].batch);
        append(&transcript, parts[i].transcript.data, parts[i].transcript.length);
        free(parts[i].transcript.data);
        parts[i].transcript = (text){0};
    }
    return transcript;
}

static void assert_stream_reads(const char *path, text content, int copies,
                                const splitscan_options *options) {
    text found = transcribe_stream(path, options, 0);
    assert_ok(&error);
    text expected = {0};
    while (copies--)
        transcribe_reference(content, options, 0, UINT64_MAX, &expected, true);
    assert_same_text(&found, &expected, path);
}

/* Lengths on both sides of 12, and now and then one of several blocks or batches. */
static text uneven_lines(size_t size) {
    text content = {0};
    append(&content, "\xef\xbb\xbf", 3);
    while (content.length < size) {
        size_t longest = random_below(30000) == 0 ? 2 * MIB : random_below(20) == 0 ? 900 : 26;
        append_random(&content, random_below(longest), LITERAL("abcdefghij;"));
        append(&content, "\r\n", 1 + random_below(2));
    }
    return content;
}

TEST(batches_hold_the_records_in_order_and_outlive_the_stream) {
    text content = uneven_lines(4 * MIB);
    write_file("plain", content);
    shell(
        "mkdir in; cp plain in/a; gzip -1 <plain >in/b.gz; lz4 -q -B5 <plain >in/c; bzip2 -1 <plain >in/d.bz2;"
        "split -b 300k --filter 'zstd -q -1' plain >in/e.zst");
    const char *backends[] = {"auto", "auto", "mmap", "read+memchr,buffer=70001", "read+memchr,buffer=3M"};
    for (unsigned i = 0; i < COUNT_OF(backends); i++) {
        splitscan_options options = options_with(backends[i], i == 2 ? LITERAL(";a") : NO_DELIMITER);
        options.threads = 1 + i;
        options.max_line_length = i == 3 ? 20 : 0;
        assert_stream_reads("in", content, 5, &options);
    }
    free(content.data);
}

static int64_t copied_size(const struct ArrowArray *column) {
    return *(const int64_t *)column->buffers[column->n_buffers - 1];
}

TEST(batches_have_about_a_megabyte_and_few_bytes_are_copied) {
    text content = random_lines(12 * MIB, 150, LITERAL("\n"));
    write_file("large", content);
    shell("zstd -q -1 large");
    for (unsigned i = 0; i < 4; i++) {
        splitscan_options options = splitscan_default_options();
        options.threads = 1 + i % 2;
        open_stream(i < 2 ? "large" : "large.zst", &options, SPLITSCAN_ARROW_BINARY);
        int64_t copied = 0;
        for (struct ArrowArray batch; next_batch(&batch); batch.release(&batch)) {
            assert_in_range(batch.length, 1, 2 * MIB / 150);
            copied += copied_size(batch.children[0]);
        }
        assert_ok(&error);
        assert_in_range(copied, 0, content.length / 20);
        close_stream();
    }
    free(content.data);
}

TEST(the_schema_and_the_paths) {
    shell("mkdir named; echo 1 >named/a; printf '2\\n3' >named/long-and-\xc3\xa9; echo 4 >named/not-\xff");
    open_stream("named", NULL, SPLITSCAN_ARROW_PATH | SPLITSCAN_ARROW_OFFSET | SPLITSCAN_ARROW_BINARY);
    struct ArrowSchema schema;
    assert_int_equal(stream.get_schema(&stream, &schema), 0);
    text found = {0};
    for (int64_t i = 0; i < schema.n_children; i++)
        append_format(&found, "%s:%s ", schema.children[i]->name, schema.children[i]->format);
    schema.release(&schema);
    for (struct ArrowArray batch; next_batch(&batch);) {
        struct ArrowArray paths = *batch.children[0];
        batch.children[0]->release = NULL; /* it has moved */
        batch.release(&batch);
        for (int64_t row = 0; row < paths.length; row++)
            note_record(&found, view_at(&paths, row), false);
        paths.release(&paths);
    }
    close_stream();
    assert_string_equal(found.data,
                        "path:vu offset:l value:vz named/a;named/long-and-\xc3\xa9;named/long-and-\xc3\xa9;"
                        "named/not-\\xff;");
    free(found.data);
}

static void read_strings(text content, splitscan_options options) {
    write_file("strings", content);
    free(transcribe_stream("strings", &options, 0).data);
}

TEST(only_values_must_be_utf8) {
    splitscan_options options = splitscan_default_options();
    read_strings(LITERAL("caf\xc3\xa9\nok\ncaf\xe9\n\xff"), options);
    assert_error(&error, SPLITSCAN_ERROR_DATA, "strings: the record at offset 9 ", "binary");
    read_strings(LITERAL("a\xff\xc3\xa9\xff"), options_with("auto", LITERAL("\xff")));
    assert_ok(&error);
    read_strings(LITERAL("x\xc3\xa9y\xc3\xa9"), options_with("auto", LITERAL("\xa9")));
    assert_error(&error, SPLITSCAN_ERROR_DATA, "offset 0 ", "UTF-8");
    read_strings(LITERAL("x\xc3\xa9y\xa9"), options_with("auto", LITERAL("\xc3")));
    assert_error(&error, SPLITSCAN_ERROR_DATA, "offset 2 ", "UTF-8");
    options.record_length = 2;
    read_strings(LITERAL("\xc3\xa9--\xc3\xa9"), options);
    assert_ok(&error);
    read_strings(LITERAL("---\xc3\xa9-"), options);
    assert_error(&error, SPLITSCAN_ERROR_DATA, "offset 2 ", "UTF-8");
    options.record_length = 0;
    options.max_line_length = 4;
    read_strings(LITERAL("a\nlong \xff\nb\n"), options);
    assert_ok(&error);
}

TEST(a_failure_comes_after_the_records_before_it_and_repeats) {
    text content = random_lines(5 * MIB, 40, LITERAL("\n"));
    size_t sound = content.length;
    while (content.length < 9 * MIB)
        append(&content, "\xff\n", 2);
    write_file("bad", content);
    splitscan_options options = splitscan_default_options();
    options.threads = 4;
    text found = transcribe_stream("bad", &options, 0);
    char offset[40];
    snprintf(offset, sizeof offset, "offset %zu ", sound);
    assert_error(&error, SPLITSCAN_ERROR_DATA, "bad: ", offset);
    assert_true(found.length > sound);

    shell("gzip -1 <bad | head -c 1000000 >cut-\xff.gz");
    open_stream("cut-\xff.gz", &options, SPLITSCAN_ARROW_BINARY);
    struct ArrowArray batch;
    while (next_batch(&batch))
        batch.release(&batch);
    assert_int_equal(stream.get_next(&stream, &batch), EINVAL);
    assert_non_null(strstr(stream.get_last_error(&stream), "cut-\\xff.gz: the gzip data is cut short"));
    close_stream();

    open_stream("bad", NULL, 0);
    unlink("bad");
    assert_int_equal(stream.get_next(&stream, &batch), ENOENT);
    close_stream();
    free(found.data);
    free(content.data);
}

TEST(bad_requests_fail_at_once) {
    splitscan_options options = options_with("nonesuch", NO_DELIMITER);
    plan = splitscan_plan_paths(NULL, 0, NULL, &error);
    splitscan_arrow_stream(plan, &options, 0, &stream, &error);
    assert_error(&error, SPLITSCAN_ERROR_ARGUMENT, "backend", "nonesuch");
    splitscan_arrow_stream(plan, NULL, 64, &stream, &error);
    assert_error(&error, SPLITSCAN_ERROR_ARGUMENT, "flags", "0x40");
    assert_null(stream.release);
    splitscan_plan_free(plan);
}

TEST(a_pipe_is_not_held_back_and_does_not_hold_the_release) {
    shell("mkfifo idle");
    for (unsigned threads = 1; threads <= 2; threads++) {
        splitscan_options options = splitscan_default_options();
        options.threads = threads;
        int writer = open("idle", O_RDWR | O_CLOEXEC);
        open_stream("idle", &options, 0);
        for (int i = 0; i < 3; i++) {
            struct ArrowArray batch;
            assert_int_equal(write(writer, "one line\n", 9), 9);
            assert_true(next_batch(&batch));
            assert_int_equal(batch.length, 1);
            batch.release(&batch);
        }
        close_stream();
        close(writer);
    }
}

static bool is_fifth_call(void *calls) {
    return ++*(int *)calls == 5;
}

TEST(the_wait_for_a_writer_can_be_cancelled) {
    shell("mkfifo unwritten");
    int calls = 0;
    splitscan_options options = splitscan_default_options();
    options.is_cancelled = is_fifth_call;
    options.context = &calls;
    open_stream("unwritten", &options, 0);
    struct ArrowArray batch;
    assert_int_equal(stream.get_next(&stream, &batch), ECANCELED);
    close_stream();
}

TEST(a_long_input_is_read_only_as_far_as_it_is_taken) {
    FILE *pipe = popen("yes 'one of very many similar lines' | head -c 64M", "re");
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(pipe));
    open_stream(path, NULL, 0);
    struct ArrowArray batch;
    assert_true(next_batch(&batch));
    usleep(200000);
    close_stream();
    assert_int_equal(view_at(batch.children[0], 0).length, 30);
    batch.release(&batch);
    size_t unread = 0;
    for (char bytes[64 * KIB]; !feof(pipe);)
        unread += fread(bytes, 1, sizeof bytes, pipe);
    pclose(pipe);
    assert_in_range(64 * MIB - unread, 1, 32 * MIB);
}

static void linger(void) {
    usleep(50000);
    close_stream();
}

static void exit_in_mid_read(void) {
    atexit(linger); /* it runs after the destructors of a library that is loaded later */
    open_stream("many.bz2", NULL, 0);
    struct ArrowArray batch;
    assert_true(next_batch(&batch));
    exit(0);
}

/* It must be the first to use strings. */
TEST(a_process_may_exit_while_its_stream_reads) {
    shell("seq 1000000 | bzip2 -1 >many.bz2");
    assert_int_equal(in_child(exit_in_mid_read), 0);
}

static struct ArrowArray inherited;

static void use_what_is_inherited(void) {
    struct ArrowArray batch;
    assert_false(next_batch(&batch));
    assert_error(&error, SPLITSCAN_ERROR_ARGUMENT, "fork", "new one");
    assert_int_equal(view_at(inherited.children[0], 0).length, 1);
    inherited.release(&inherited);
    close_stream();
}

TEST(a_forked_child_keeps_the_batches_but_not_the_threads) {
    shell("seq 3000000 >numbers");
    open_stream("numbers", NULL, 0);
    assert_true(next_batch(&inherited));
    assert_int_equal(in_child(use_what_is_inherited), 0);
    int64_t rows = 0;
    do {
        rows += inherited.length;
        inherited.release(&inherited);
    } while (next_batch(&inherited));
    assert_int_equal(rows, 3000000);
    close_stream();
}

RUN_TESTS(CASE(a_process_may_exit_while_its_stream_reads),
          CASE(batches_hold_the_records_in_order_and_outlive_the_stream),
          CASE(batches_have_about_a_megabyte_and_few_bytes_are_copied), CASE(the_schema_and_the_paths),
          CASE(only_values_must_be_utf8), CASE(a_failure_comes_after_the_records_before_it_and_repeats),
          CASE(bad_requests_fail_at_once), CASE(a_pipe_is_not_held_back_and_does_not_hold_the_release),
          CASE(the_wait_for_a_writer_can_be_cancelled), CASE(a_long_input_is_read_only_as_far_as_it_is_taken),
          CASE(a_forked_child_keeps_the_batches_but_not_the_threads))
