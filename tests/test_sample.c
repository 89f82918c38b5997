/* A sample keeps its input's codecs, sizes and parallelism, at shares that the tests choose. */
#include "workload/sample.h"

#include "support.h"

#include <math.h>

static input_files input;
static input_sample sample;

/* The script fills the folder `logs`. It may use `text`, of 3.9 MB, and `gz COPIES`, which prints that
 * compressed. */
static void draw_from(const char *script, double share) {
    char *command = format_text("set -e; rm -rf logs; mkdir logs; seq 570000 >text; gzip -1 <text >part; "
                                "gz() { for _ in $(seq $1); do cat part; done; }; %s",
                                script);
    assert_int_equal(system(command), 0);
    free(command);
    input = input_files_list(
        &(input_request){splitscan_default_options(), .paths = {(const char *[]){"logs"}, 1}});
    examine_largest_files(&input, INFINITY);
    sample = (input_sample){&input, .threads = 2};
    sample_draw(&sample, share);
}

static void release(void) {
    sample_free(&sample);
    input_files_free(&input);
}

static file_totals drawn(const char *codec) {
    return sample_totals(&sample, kept_once(&input.codecs, codec));
}

static void assert_share(const char *codec, double share) {
    double bytes = (double)input_totals(&input, kept_once(&input.codecs, codec)).bytes;
    assert_true(fabs((double)drawn(codec).bytes / bytes - share) < share / 20);
}

TEST(four_compressed_files_stay_four_whatever_their_names) {
    draw_from("for name in a.gz b.gz c.gz.1 d; do gz 8 >logs/$name; done; cat text text text >logs/plain",
              0.1);
    assert_int_equal(drawn("gzip").files, 4);
    assert_int_equal(drawn(PLAIN_TEXT).files, 1);
    assert_share("gzip", 0.1);
    assert_share(PLAIN_TEXT, 0.1);
    for (size_t i = 0; i < sample.count; i++)
        assert_int_equal(sample.files[i].length, sample.files[i].file->length / 10);
    release();
}

TEST(one_huge_compressed_file_stays_most_of_the_work) {
    draw_from(
        "gz 24 >logs/0-huge.gz; head -c 50000 text | gzip >small; for name in $(seq 200); do cp small logs/$name.gz; done",
        0.1);
    assert_string_equal(sample.files[0].file->path, "logs/0-huge.gz");
    assert_int_equal(sample.files[0].length, sample.files[0].file->length / 10);
    assert_int_equal(sample.count, 1 + 20);
    assert_share("gzip", 0.1);
    release();
}

TEST(many_files_are_taken_whole_and_of_each_size) {
    draw_from("split -b 4000 text logs/small-; split -b 40000 text logs/large-; rm logs/*-a[a-h]", 0.1);
    size_t large = 0;
    for (size_t i = 0; i < sample.count; i++) {
        assert_int_equal(sample.files[i].length, sample.files[i].file->length);
        large += sample.files[i].length == 40000;
    }
    assert_in_range(large, 8, 9);
    assert_in_range(sample.count - large, 95, 98);
    release();
}

TEST(the_whole_share_is_the_whole_input) {
    draw_from("gz 2 >logs/a.gz; cp text logs/b; : >logs/empty", 1);
    assert_int_equal(sample.count, 2);
    assert_int_equal(sample.work.expected.records, 3 * 570000);
    assert_int_equal(sample.work.bytes, 3 * drawn(PLAIN_TEXT).bytes);
    release();
}

RUN_TESTS(CASE(four_compressed_files_stay_four_whatever_their_names),
          CASE(one_huge_compressed_file_stays_most_of_the_work),
          CASE(many_files_are_taken_whole_and_of_each_size), CASE(the_whole_share_is_the_whole_input))
