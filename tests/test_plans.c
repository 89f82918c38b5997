/* Listing inputs, and cutting them into splits. */
#include "support.h"

#include <inttypes.h>
#include <sys/stat.h>

static splitscan_error error;

static void assert_plan(splitscan_plan *plan, bool with_ranges, const char *expected) {
    assert_ok(&error);
    text found = {0};
    append(&found, "", 0);
    for (size_t split = 0; split < splitscan_plan_split_count(plan); split++) {
        for (size_t i = 0; i < splitscan_plan_range_count(plan, split); i++) {
            splitscan_range range = splitscan_plan_range(plan, split, i);
            append_format(&found, "%s%s", i ? "," : split ? " " : "", range.path);
            if (with_ranges)
                append_format(&found, ":%" PRIu64 "+%" PRIu64, range.start, range.length);
        }
    }
    assert_string_equal(found.data, expected);
    free(found.data);
    splitscan_plan_free(plan);
}

#define DESCRIBED(options, ...)                                                                              \
    splitscan_plan_files((splitscan_file[]){__VA_ARGS__},                                                    \
                         sizeof((splitscan_file[]){__VA_ARGS__}) / sizeof(splitscan_file), options, &error)
#define LISTED(options, ...)                                                                                 \
    splitscan_plan_paths((const char *[]){__VA_ARGS__},                                                      \
                         sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *), options, &error)

static bool all_but_b(void *context, const char *path) {
    (void)context;
    return strcmp(path, "b") != 0;
}

TEST(plain_splits) {
    splitscan_options options = splitscan_default_options();
    options.max_split_size = 100;
    assert_plan(DESCRIBED(&options, {"a", .length = 110}, {"b", .length = 111}, {"c", .length = 0}), true,
                "a:0+110 b:0+100 b:100+11 c:0+0");
    assert_plan(DESCRIBED(&options, {"a.GZ", .length = 200}, {"b.bz2", .length = 200}), true,
                "a.GZ:0+200 b.bz2:0+100 b.bz2:100+100");
    options.min_split_size = 150;
    options.is_splittable = all_but_b;
    assert_plan(DESCRIBED(&options, {"a", .length = 200}, {"b", .length = 200}), true,
                "a:0+150 a:150+50 b:0+200");
    assert_plan(DESCRIBED(NULL, {"a", 320, .block_size = 128}, {"b", 10, .block_size = 128}), true,
                "a:0+128 a:128+128 a:256+64 b:0+10");
}

TEST(combined_splits) {
    splitscan_options options = splitscan_default_options();
    options.combine = true;
    assert_plan(DESCRIBED(&options, {"a", .length = 100 * MIB}, {"b", .length = 1}), false, "a,b");
    options.max_split_size = 400;
    options.min_split_size = 9999;
    assert_plan(DESCRIBED(&options, {"a", .length = 170}, {"b", .length = 510}, {"c", .length = 340},
                          {"d", .length = 680}),
                true, "a:0+170,b:0+255 b:255+255,c:0+340 d:0+340,d:340+340");
}

TEST(a_split_has_the_hosts_of_its_first_byte) {
    char host[] = "north";
    splitscan_block blocks[] = {{0, 100, (const char *[]){host, "south", NULL}, NULL},
                                {100, 100, (const char *[]){"east", NULL}, (const char *[]){"east", NULL}}};
    splitscan_plan *plan = DESCRIBED(NULL, {"a", 200, 70, blocks, 2});
    host[0] = '?';
    assert_string_equal(splitscan_plan_range(plan, 1, 0).hosts[0], "north");
    assert_string_equal(splitscan_plan_range(plan, 1, 0).hosts[1], "south");
    assert_null(splitscan_plan_range(plan, 1, 0).cached_hosts[0]);
    assert_string_equal(splitscan_plan_range(plan, 2, 0).cached_hosts[0], "east");
    assert_null(splitscan_plan_range(plan, 3, 0).path);
    splitscan_plan_free(plan);
    assert_null(DESCRIBED(NULL, {"a", 300, 70, blocks, 2}));
    assert_error(&error, SPLITSCAN_ERROR_ARGUMENT, "a: ", "no block holds offset 210");
}

TEST(too_many_cuts_are_refused) {
    splitscan_options options = splitscan_default_options();
    options.max_split_size = 1;
    assert_null(DESCRIBED(&options, {"huge", .length = 1000 * GIB}));
    assert_error(&error, SPLITSCAN_ERROR_LIMIT, "huge", "10000000");
    options.max_split_size = 0;
    assert_null(DESCRIBED(&options, {"a", .length = 1}));
    assert_error(&error, SPLITSCAN_ERROR_ARGUMENT, "max split size", "at least 1");
}

static bool no_b(void *context, const char *path, bool is_directory) {
    (void)context;
    return is_directory || !strchr(path, 'b');
}

TEST(directories) {
    shell(
        "mkdir -p d/sub/deep d/_tmp empty && cd d && touch b a B .hidden _SUCCESS sub/c sub/deep/e _tmp/x z");
    splitscan_options options = splitscan_default_options();
    assert_null(LISTED(&options, "d"));
    assert_error(&error, SPLITSCAN_ERROR_IO, "d/sub", "list recursively, or ignore subdirectories");
    assert_int_equal(error.remedy, SPLITSCAN_REMEDY_SUBDIRECTORIES);
    options.ignore_subdirs = true;
    assert_plan(LISTED(&options, "d/z", "empty", "d/", "d/_SUCCESS", "d/z"), false,
                "d/z d/B d/a d/b d/z d/_SUCCESS d/z");
    options.recursive = true;
    assert_plan(LISTED(&options, "d"), false, "d/B d/a d/b d/sub/c d/sub/deep/e d/z");
    options.filter = no_b;
    assert_plan(LISTED(&options, "d", "d/b"), false, "d/B d/a d/z d/b");
}

TEST(globs_and_lists) {
    shell("mkdir -p g/1 g/2 g/_t && cd g && touch 1/x 2/x _t/x a1 a2 b1 .a3 'a[1]' 'c,d' 'e*'");
    const char *cases[][2] = {{"g/a?", "g/a1 g/a2"},       {"g/[^a]1", "g/b1"},
                              {"g/{b,a,a}1", "g/a1 g/b1"}, {"g/[a-b]1", "g/a1 g/b1"},
                              {"g/a[1]", "g/a[1]"},        {"g/e\\*", "g/e*"},
                              {"g/*/x", "g/1/x g/2/x"},    {"g/[12]", "g/1/x g/2/x"},
                              {"g/c,d", "g/c,d"},          {"g/{1/x,{a,b}1}", "g/1/x g/a1 g/b1"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_plan(LISTED(NULL, cases[i][0]), false, cases[i][1]);
    assert_plan(splitscan_plan_list("g/b1,g/{a1,a2},g/c\\,d", NULL, &error), false, "g/b1 g/a1 g/a2 g/c,d");
    assert_null(LISTED(NULL, "g/gone", "g/a1", "g/*.gone"));
    assert_error(&error, SPLITSCAN_ERROR_IO, "g/gone: No such file", "g/*.gone: the pattern matches no");
    assert_null(LISTED(NULL, "{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}"));
    assert_error(&error, SPLITSCAN_ERROR_LIMIT, "{a,b}", "10000 alternatives");
}

TEST(symbolic_links) {
    shell(
        "mkdir -p l/real loop/in bad && touch l/real/f && ln -s real l/via && ln -s .. loop/in/up && ln -s gone bad/x");
    splitscan_options options = splitscan_default_options();
    options.recursive = true;
    assert_plan(LISTED(&options, "l"), false, "l/real/f l/via/f");
    assert_null(LISTED(&options, "loop"));
    assert_error(&error, SPLITSCAN_ERROR_IO, "loop/in/up", "a loop");
    const char *ways[] = {"bad", "bad/x", "bad/*"};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        assert_null(LISTED(&options, ways[i]));
        assert_error(&error, SPLITSCAN_ERROR_IO, "bad/x", "dangling");
    }
}

TEST(a_large_tree_lists_the_same_on_any_number_of_threads) {
    text expected = {0};
    mkdir("tree", 0777);
    for (int i = 0; i < 2000; i++) {
        char path[32];
        snprintf(path, sizeof path, "tree/%02d", i / 50);
        mkdir(path, 0777);
        snprintf(path, sizeof path, "tree/%02d/%02d", i / 50, i % 50);
        write_file(path, LITERAL("x"));
        append_format(&expected, "%s%s", i ? " " : "", path);
    }
    splitscan_options options = splitscan_default_options();
    options.recursive = true;
    for (options.list_threads = 1; options.list_threads <= 7; options.list_threads += 3)
        assert_plan(LISTED(&options, "tree"), false, expected.data);
    free(expected.data);
}

TEST(a_file_that_reports_no_size_is_read_to_its_end) {
    text found = {0};
    transcribe_splits("/proc/self/status", NULL, "/", &found, true, &error);
    assert_ok(&error);
    assert_memory_equal(found.data, "0:Name:", 7);
    found.length = 0;
    transcribe_job("/sys/devices/system/cpu/online", NULL, &found, &error);
    assert_ok(&error);
    assert_memory_equal(found.data, "0:0", 3);
    assert_int_equal(transcribe_file("/sys/devices/system/cpu/online", NULL, &found, &error), SPLITSCAN_OK);
    free(found.data);
}

TEST(two_stars_match_any_depth) {
    shell(
        "mkdir -p s/a/b/a s/_t s/out.log/in && cd s && touch x.log a/y.log a/b/z.log a/b/a/w _t/v.log out.log/in/p.log out.log/q");
    const char *all = "s/a/b/a/w s/a/b/z.log s/a/y.log s/out.log/in/p.log s/out.log/q s/x.log";
    const char *cases[][2] = {{"s/**/?.log", "s/a/b/z.log s/a/y.log s/out.log/in/p.log s/x.log"},
                              {"s/**/*.log", "s/a/b/z.log s/a/y.log s/out.log/in/p.log s/out.log/q s/x.log"},
                              {"s/**", all},
                              {"s/**/*", all},
                              {"s/**/**/**", all},
                              {"s/{**,a}", all},
                              {"s/**/a/**/w", "s/a/b/a/w"},
                              {"s/a/**/../y.log", "s/a/b/../y.log"},
                              {"s/x**", "s/x.log"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_plan(LISTED(NULL, cases[i][0]), false, cases[i][1]);
    shell("ln -s .. s/a/b/up");
    assert_null(LISTED(NULL, "s/**/w"));
    assert_error(&error, SPLITSCAN_ERROR_IO, "s/a/b/up", "a loop");
}

TEST(partitions_are_entered_and_unfinished_copies_are_not_read) {
    shell(
        "mkdir -p p/_col=1 p/_tmp p/.x=1 && cd p && touch _col=1/a _col=1/b._COPYING_ _tmp/c .x=1/d _file=1");
    splitscan_options options = splitscan_default_options();
    options.recursive = true;
    const char *ways[] = {"p", "p/*", "p/*/*", "p/**"};
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        assert_plan(LISTED(&options, ways[i]), false, "p/_col=1/a");
}

static bool note_failure(void *context, const splitscan_error *failure) {
    append_format(context, "%s;", failure->message);
    return true;
}

static void list_as_another_user(void) {
    const uid_t nobody = 65534; /* root reads everything */
    assert_true(geteuid() != 0 || setuid(nobody) == 0);
    const char *ways[] = {"u/*/log", "u/*/lo?", "{u/a/log,u/b/log}", "u/**/log", "u/**", "u/*"};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        assert_null(LISTED(NULL, ways[i]));
        assert_error(&error, SPLITSCAN_ERROR_IO, "u/b: cannot list", "Permission denied");
        text failures = {0};
        splitscan_options options = splitscan_default_options();
        options.on_failure = note_failure;
        options.context = &failures;
        assert_plan(LISTED(&options, ways[i]), false, "u/a/log");
        assert_string_equal(failures.data, "u/b: cannot list: Permission denied;");
    }
}

TEST(an_unreadable_directory_is_never_passed_over) {
    shell("mkdir -p u/a u/b && touch u/a/log u/b/log && chmod 0 u/b");
    int status = in_child(list_as_another_user);
    shell("chmod 755 u/b");
    assert_int_equal(status, 0);
}

TEST(a_pipe_is_read_only_if_named) {
    shell("mkdir f && mkfifo f/pipe");
    assert_plan(LISTED(NULL, "f/pipe"), false, "f/pipe");
    assert_null(LISTED(NULL, "f"));
    assert_error(&error, SPLITSCAN_ERROR_IO, "f/pipe", "a pipe");
    assert_null(LISTED(NULL, "f/*"));
    assert_error(&error, SPLITSCAN_ERROR_IO, "f/pipe", "a pipe");
}

RUN_TESTS(CASE(two_stars_match_any_depth), CASE(partitions_are_entered_and_unfinished_copies_are_not_read),
          CASE(an_unreadable_directory_is_never_passed_over), CASE(a_pipe_is_read_only_if_named),
          CASE(plain_splits), CASE(combined_splits), CASE(a_split_has_the_hosts_of_its_first_byte),
          CASE(too_many_cuts_are_refused), CASE(directories), CASE(globs_and_lists), CASE(symbolic_links),
          CASE(a_large_tree_lists_the_same_on_any_number_of_threads),
          CASE(a_file_that_reports_no_size_is_read_to_its_end))
