/* Every scanner on text in memory, which lies against pages that may not be touched. */
#include "datasets.h"
#include "support.h"

#include <sys/mman.h>

#define ARENA_SIZE (2 * MIB)

static char *guarded_arena(void) {
    static char *arena;
    if (!arena) {
        arena =
            (char *)mmap(NULL, 3 * ARENA_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + ARENA_SIZE;
        assert_int_equal(mprotect(arena, ARENA_SIZE, PROT_READ | PROT_WRITE), 0);
    }
    return arena;
}

typedef struct {
    splitscan_options options[8];
    splitscan_reader *readers[8];
    size_t count;
} reader_set;

static reader_set open_readers(text delimiter) {
    reader_set set = {0};
    for (const char *const *backend = scanner_backends(); *backend; backend++, set.count++) {
        splitscan_error error;
        set.options[set.count] = options_with(*backend, delimiter);
        set.readers[set.count] = splitscan_reader_new(&set.options[set.count], &error);
        assert_ok(&error);
    }
    return set;
}

static void close_readers(reader_set *set) {
    while (set->count)
        splitscan_close(set->readers[--set->count]);
}

static void check_at_both_guards(const reader_set *set, text content) {
    for (int at_end = 0; at_end <= 1; at_end++) {
        char *copy = memcpy(guarded_arena() + (at_end ? ARENA_SIZE - content.length : 0), content.data,
                            content.length);
        for (size_t i = 0; i < set->count; i++) {
            splitscan_error error;
            splitscan_start_memory(set->readers[i], copy, content.length, 0, SPLITSCAN_TO_END, &error);
            assert_reads_range(set->readers[i], content, &set->options[i], 0, content.length);
        }
    }
}

TEST(a_terminator_slid_across_every_lane) {
    const text cases[][2] = {{LITERAL("\n"), NO_DELIMITER},
                             {LITERAL("\r"), NO_DELIMITER},
                             {LITERAL("\r\n"), NO_DELIMITER},
                             {LITERAL("\n\r\r\n"), NO_DELIMITER},
                             {LITERAL("\xff"), LITERAL("\xff")},
                             {LITERAL("\0\0\0"), LITERAL("\0\0")},
                             {LITERAL("|+|+|"), LITERAL("|+|")},
                             {LITERAL("</row></row"), LITERAL("</row>")},
                             {LITERAL("_bcda_cdab_dabc_abcd"), LITERAL("abcd")}};
    char content[600];
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        reader_set set = open_readers(cases[i][1]);
        for (size_t at = 0; at + cases[i][0].length <= sizeof content; at++) {
            memset(content, 'x', sizeof content);
            memcpy(content + at, cases[i][0].data, cases[i][0].length);
            check_at_both_guards(&set, (text){content, sizeof content, 0});
            check_at_both_guards(&set, (text){content, at + cases[i][0].length, 0});
        }
        close_readers(&set);
    }
}

/* The scanners guess one kind of terminator, so each kind must meet each other at the end of a slice. */
TEST(terminators_across_the_edge_of_a_slice) {
    const text kinds[] = {LITERAL("\n"), LITERAL("\r\n"), LITERAL("\r")};
    for (size_t usual = 0; usual < COUNT_OF(kinds); usual++) {
        text lines = random_lines(33 * KIB, 20, kinds[usual]);
        for (size_t i = 0; i < COUNT_OF(kinds) * 6; i++) {
            reader_set set = open_readers(NO_DELIMITER);
            text content = {0};
            append(&content, lines.data, lines.length);
            memcpy(content.data + 32 * KIB - 3 + i % 6, kinds[i / 6].data, kinds[i / 6].length);
            check_at_both_guards(&set, content);
            close_readers(&set);
            free(content.data);
        }
        free(lines.data);
    }
}

TEST(bursts_of_every_density) {
    const size_t means[] = {0, 1, 3, 7, 14, 40, 130, 1500, 9000};
    const text delimiters[] = {NO_DELIMITER,        NO_DELIMITER,    LITERAL(";"),
                               LITERAL("ab"),       LITERAL("|+|"),  LITERAL("e e e"),
                               LITERAL("\r\n\r\n"), LITERAL("<ab>"), LITERAL("<end of record>\n")};
    const text line_ends[] = {LITERAL("\n"), LITERAL("\r\n"), LITERAL("\r")};
    for (size_t i = 0; i < COUNT_OF(delimiters); i++) {
        text content = {0};
        while (content.length < MIB) {
            text terminator =
                delimiters[i].data ? delimiters[i] : line_ends[random_below(COUNT_OF(line_ends))];
            text burst = random_lines(random_below(i % 2 ? 70 * KIB : 3 * KIB),
                                      means[random_below(COUNT_OF(means))], terminator);
            append(&content, burst.data, burst.length);
            free(burst.data);
        }
        reader_set set = open_readers(delimiters[i]);
        check_at_both_guards(&set, content);
        close_readers(&set);
        free(content.data);
    }
}

TEST(near_misses_of_long_delimiters) {
    const size_t lengths[] = {4, 7, 8, 16, 17, 64, 65, 300, SPLITSCAN_MAX_DELIMITER};
    for (size_t i = 0; i < 3 * COUNT_OF(lengths); i++) {
        text delimiter = {0};
        append_random(&delimiter, lengths[i / 3], i % 3 ? LITERAL("a") : LITERAL("ab\0"));
        delimiter.data[delimiter.length - 1] = i % 3 == 1 ? 'b' : 'a';
        text content = {0};
        while (content.length < 80 * KIB) {
            append(&content, delimiter.data, delimiter.length);
            if (random_below(6))
                content.data[content.length - 1 - random_below(delimiter.length)] =
                    random_below(2) ? 'a' : 'c';
        }
        reader_set set = open_readers(delimiter);
        check_at_both_guards(&set, content);
        close_readers(&set);
        free(content.data);
        free(delimiter.data);
    }
}

static bool collect(void *content, const char *bytes, size_t length) {
    append(content, bytes, length);
    return true;
}

TEST(every_dataset) {
    for (const dataset *data = datasets; data->name; data++) {
        text content = {0};
        assert_true(dataset_generate(data, 150 * KIB, 7, collect, &content));
        assert_int_equal(content.length, 150 * KIB);
        reader_set set =
            open_readers((text){(char *)data->delimiter, data->delimiter ? strlen(data->delimiter) : 0, 0});
        check_at_both_guards(&set, content);
        close_readers(&set);
        free(content.data);
    }
}

RUN_TESTS(CASE(a_terminator_slid_across_every_lane), CASE(terminators_across_the_edge_of_a_slice),
          CASE(bursts_of_every_density), CASE(near_misses_of_long_delimiters), CASE(every_dataset))
