/* The table of rules, and how each makes its cases: every short text from a few pieces, then seeded ones. */
#include "conformance/rules.h"

#include "common/memory.h"

#define RANDOM_CASES 60
#define RANDOM_TRIES (50 * RANDOM_CASES) /* most have a feature that their rule may not use */
#define MOST_RANDOM_PIECES 12
#define LARGEST_BUFFER MIB
/* Prime, so that no two buffers hold the same bytes. No delimiter below has one of these letters. */
#define FILLER_LINE 61
#define FILLER_LETTERS "CDEFGHIJKLMNOPQRSTUVWXY"

#define LETTER BYTES("x")
#define LF BYTES("\n")
#define TERMINATORS LF, BYTES("\r\n"), BYTES("\r")
#define BOM BYTES("\xef\xbb\xbf")
#define E_ACUTE BYTES("\xc3\xa9")

typedef struct {
    const byte_string *items;
    size_t count;
} string_set;

#define SET(...) ((string_set){(byte_string[]){__VA_ARGS__}, COUNT_OF(((byte_string[]){__VA_ARGS__}))})
#define PLAIN_DELIMITERS BYTES(";"), BYTES("ab"), BYTES("aab"), BYTES("\r\n")
#define OVERLAPPING_DELIMITERS BYTES("||"), BYTES("\n\n"), BYTES("aba")

static const byte_string no_delimiter;
static const byte_string letter = LETTER;
static const byte_string lf = LF;

/* Frees the case. */
static bool offer(case_taker *taker, test_case *input) {
    bool used = taker->done ? false : taker->take(taker, input);
    case_free(input);
    return used;
}

/* Every text of up to `most` pieces, the shortest first. */
static void sweep(case_taker *taker, byte_string delimiter, string_set pieces, size_t most) {
    size_t texts = 1;
    for (size_t length = 1; length <= most; length++) {
        texts *= pieces.count;
        for (size_t number = 0; number < texts; number++) {
            test_case input = {.delimiter = delimiter};
            for (size_t i = 0, digits = number; i < length; i++, digits /= pieces.count)
                case_append(&input, pieces.items[digits % pieces.count]);
            offer(taker, &input);
        }
    }
}

static void draw(case_taker *taker, byte_string delimiter, string_set pieces, size_t wanted) {
    for (size_t tries = 0, used = 0; used < wanted && tries < RANDOM_TRIES; tries++) {
        test_case input = {.delimiter = delimiter};
        for (size_t left = 1 + prng_below(&taker->random, MOST_RANDOM_PIECES); left; left--)
            case_append(&input, pieces.items[prng_below(&taker->random, pieces.count)]);
        used += offer(taker, &input);
    }
}

static void lines_from(case_taker *taker, string_set pieces) {
    sweep(taker, no_delimiter, pieces, 4);
    draw(taker, no_delimiter, pieces, RANDOM_CASES);
}

/* The pieces make whole, partial and overlapping matches. */
static void delimited_by(case_taker *taker, string_set delimiters, size_t most_swept, size_t drawn) {
    for (const byte_string *whole = delimiters.items; whole < delimiters.items + delimiters.count; whole++) {
        size_t last = whole->length - 1;
        string_set pieces =
            last ? SET(LETTER, *whole, {whole->data, 1}, {whole->data + last, 1}, {whole->data, last})
                 : SET(LETTER, *whole, LF, BYTES("\r"));
        pieces.count -= whole->length == 2; /* where the last piece is the third again */
        sweep(taker, *whole, pieces, most_swept);
        draw(taker, *whole, pieces, drawn);
    }
}

static void each_byte(case_taker *taker) {
    for (int byte = 0; byte <= UINT8_MAX; byte++) {
        test_case input = {0};
        case_append(&input, (byte_string){(char[]){(char)byte, 'x', (char)byte, '\n'}, 4});
        offer(taker, &input);
    }
}

static void append_letters(test_case *input, size_t count) {
    for (size_t step = 0; count; count -= step) {
        step = MIN(count, strlen(FILLER_LETTERS));
        case_append(input, (byte_string){FILLER_LETTERS, step});
    }
}

/* `size` bytes of short records, of which the last has no terminator yet. */
static test_case filler(size_t size, byte_string delimiter) {
    byte_string terminator = delimiter.data ? delimiter : lf;
    test_case input = {.delimiter = delimiter};
    while (size - input.size > FILLER_LINE) {
        append_letters(&input, FILLER_LINE - terminator.length);
        case_append(&input, terminator);
    }
    append_letters(&input, size - input.size);
    return input;
}

static test_case large_text(void) {
    test_case input = filler(LARGEST_BUFFER + 1000, no_delimiter);
    case_append(&input, lf);
    return input;
}

static test_case long_record(size_t length) {
    test_case input = {0};
    case_append(&input, (byte_string)BYTES("x\n"));
    append_letters(&input, length);
    case_append(&input, (byte_string)BYTES("\ny\n"));
    return input;
}

static void plain_cases(case_taker *taker) {
    lines_from(taker, SET(LETTER, BYTES("y"), TERMINATORS));
}

static void lf_cases(case_taker *taker) {
    plain_cases(taker);
    each_byte(taker);
}

static void empty_file_cases(case_taker *taker) {
    test_case input = {0};
    case_append(&input, (byte_string)BYTES(""));
    offer(taker, &input);
}

static void whitespace_cases(case_taker *taker) {
    lines_from(taker, SET(LETTER, BYTES(" "), BYTES("\t"), TERMINATORS));
}

/* With U+0085 and U+2028, which some libraries take for line ends. */
static void utf8_cases(case_taker *taker) {
    lines_from(taker,
               SET(LETTER, LF, E_ACUTE, BYTES("\xf0\x9f\x98\x80"), BYTES("\xc2\x85"), BYTES("\xe2\x80\xa8")));
}

static void bom_cases(case_taker *taker) {
    lines_from(taker, SET(LETTER, BOM, TERMINATORS));
}

/* None starts as a byte order mark of UTF-16 does, for which a reader may rightly decode the file. */
static void binary_cases(case_taker *taker) {
    lines_from(taker, SET(LETTER, LF, BYTES("\0"), BYTES("\xff"), BYTES("\xc3"), BYTES("\x1a")));
    each_byte(taker);
}

/* No terminator lies at a power of two, which is the next rule's matter. */
static void long_record_cases(case_taker *taker) {
    for (size_t length = 75; length < 8 * MIB; length *= 4) {
        test_case input = long_record(length);
        offer(taker, &input);
    }
}

static void delimiter_cases(case_taker *taker) {
    delimited_by(taker,
                 SET(PLAIN_DELIMITERS, LF, BYTES("\0"), BYTES("\x1e"), BYTES("abac"), BYTES("</row>"),
                     BYTES(".*"), BYTES("\xe2\x82\xac")),
                 4, RANDOM_CASES);
}

static void overlap_cases(case_taker *taker) {
    delimited_by(taker, SET(OVERLAPPING_DELIMITERS, BYTES("aaa"), BYTES("abab"), BYTES("aabaa")), 4,
                 RANDOM_CASES);
}

/* The ending lies before the edge, across it at each of its bytes, and after it. */
static void across_edge(case_taker *taker, size_t edge, byte_string delimiter, byte_string ending) {
    for (size_t before = 0; before <= ending.length && before < edge && !taker->done; before++) {
        test_case input = filler(edge - before, delimiter);
        case_append(&input, ending);
        if (before == ending.length) {
            test_case ends_at_edge = case_copy(&input);
            offer(taker, &ends_at_edge);
        }
        case_append(&input, letter);
        case_append(&input, delimiter.data ? delimiter : lf);
        offer(taker, &input);
    }
}

static void buffer_edge_cases(case_taker *taker) {
    static const struct {
        byte_string delimiter;
        byte_string ending;
    } kinds[] = {{.ending = LF},
                 {.ending = BYTES("\r\n")},
                 {.ending = BYTES("\r")},
                 {.ending = BYTES("\xe2\x82\xac\n")},
                 {BYTES(";"), BYTES(";")},
                 {BYTES("aab"), BYTES("aaab")},
                 {BYTES("||"), BYTES("|||")}};
    for (size_t edge = 2; edge <= LARGEST_BUFFER; edge *= 2)
        for (size_t i = 0; i < COUNT_OF(kinds); i++)
            across_edge(taker, edge, kinds[i].delimiter, kinds[i].ending);
}

static void mixed_cases(case_taker *taker) {
    lines_from(taker, SET(LETTER, TERMINATORS, BOM, E_ACUTE));
    delimited_by(taker, SET(PLAIN_DELIMITERS, OVERLAPPING_DELIMITERS), 2, RANDOM_CASES / 4);
    test_case input = large_text(); /* its keys add up to more than 32 bits hold */
    offer(taker, &input);
}

static void offer_cut_at_random(case_taker *taker, test_case input, size_t largest_split) {
    for (size_t cut = 1 + prng_below(&taker->random, largest_split); cut < input.size;
         cut += 1 + prng_below(&taker->random, largest_split))
        *APPEND(input.cuts, input.cut_count) = cut;
    offer(taker, &input);
}

static void split_cases(case_taker *taker) {
    sweep(taker, no_delimiter, SET(LETTER, LF, BYTES("\r")), 5);
    draw(taker, no_delimiter, SET(LETTER, BYTES("yz"), TERMINATORS, BOM, E_ACUTE), RANDOM_CASES);
    offer_cut_at_random(taker, long_record(300 * KIB), 100 * KIB);
    offer_cut_at_random(taker, large_text(), 200 * KIB);
}

static void split_delimiter_cases(case_taker *taker) {
    delimited_by(taker, SET(PLAIN_DELIMITERS), 3, RANDOM_CASES / 4);
}

static void split_overlap_cases(case_taker *taker) {
    delimited_by(taker, SET(OVERLAPPING_DELIMITERS), 3, RANDOM_CASES / 4);
}

const rule rules[RULE_COUNT] = {
    {"lf", "LF ends a record, and is not in its value", HAS_LF, CHECK_VALUES, lf_cases},
    {"crlf", "CR LF is one terminator", HAS_CR_LF, CHECK_VALUES, plain_cases},
    {"lone-cr", "CR alone ends a record", HAS_LONE_CR, CHECK_VALUES, plain_cases},
    {"empty-records", "Empty records count", HAS_EMPTY_RECORD, CHECK_VALUES, plain_cases},
    {"no-final-terminator", "The last record needs no terminator", HAS_NO_FINAL_TERMINATOR, CHECK_VALUES,
     plain_cases},
    {"empty-file", "An empty file has no record", HAS_NO_BYTES, CHECK_VALUES, empty_file_cases},
    {"whitespace", "Spaces and tabs are kept", HAS_WHITESPACE, CHECK_VALUES, whitespace_cases},
    {"utf-8", "UTF-8 is kept, and no character of it ends a record", HAS_UTF8, CHECK_VALUES, utf8_cases},
    {"bom", "A UTF-8 byte order mark is dropped, at the start only", HAS_BOM, CHECK_VALUES, bom_cases},
    {"binary", "NUL, control bytes and invalid UTF-8 are kept", HAS_BINARY, CHECK_VALUES, binary_cases},
    {"long-record", "Records of up to 4 MiB stay whole", HAS_LONG_RECORD, CHECK_VALUES, long_record_cases},
    {"delimiter", "A custom delimiter ends records, also after a partial match", HAS_DELIMITER, CHECK_VALUES,
     delimiter_cases},
    {"overlapping-delimiter", "Delimiters such as || match from left to right", HAS_OVERLAP, CHECK_VALUES,
     overlap_cases},
    {"buffer-edges", "A terminator may lie across each power of two up to 1 MiB", 0, CHECK_VALUES,
     buffer_edge_cases},
    {"keys", "A key is the offset of the record's first byte", 0, CHECK_KEYS, mixed_cases},
    {"sum", "The reply to sum agrees with the records", 0, CHECK_SUM, mixed_cases},
    {"splits", "At every cut, the splits join to one unsplit read", 0, CHECK_SPLITS, split_cases},
    {"splits-delimiter", "The same, with a custom delimiter", 0, CHECK_SPLITS, split_delimiter_cases},
    {"splits-overlap", "The same, with a delimiter such as ||", 0, CHECK_SPLITS, split_overlap_cases},
};
