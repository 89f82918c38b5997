/* The generator of each dataset, and their table. */
#include "csv_rows.h"
#include "java_log.h"
#include "text_maker.h"

#define MULTI_DELIMITER "|+|"
#define MULTI_LF_DELIMITER MULTI_DELIMITER "\n"
#define HEADERS_DELIMITER "\r\n\r\n"
#define TAG_DELIMITER "</record>\n"
#define NEAR_MISS_DELIMITER "=====end of record====="
#define DATE_PATTERN "\\d{4}-\\d\\d-\\d\\d "
#define FIXED_LENGTH 100

static void short_record(text_maker *maker) {
    put_name(maker);
    if (below(maker, 8) == 0) {
        put(maker, " ");
        put_name(maker);
    }
    put(maker, below(maker, 5) ? ";" : ";-");
    put_number(maker, below(maker, 45), 1);
    put(maker, ".");
    put_number(maker, below(maker, 10), 1);
    put(maker, "\n");
}

static void put_fields(text_maker *maker, const char *separator, size_t mean_note_length) {
    put_number(maker, maker->records + 1, 1);
    put(maker, separator);
    put_timestamp(maker);
    put(maker, separator);
    put_name(maker);
    put(maker, separator);
    put_number(maker, prng_skewed(&maker->random, 14), 1);
    put(maker, ".");
    put_number(maker, below(maker, 100), 2);
    put(maker, separator);
    PUT_ONE_OF(maker, "paid", "open", "refunded", "cancelled");
    put(maker, separator);
    if (below(maker, 4))
        put_words(maker, skewed_length(maker, mean_note_length));
}

static void csv_record(text_maker *maker) {
    put_fields(maker, ",", 26);
    put(maker, "\r\n");
}

static void multi_record(text_maker *maker) {
    put_fields(maker, "|", 36);
    for (uint32_t fields = 4 + below(maker, 9); fields--;) {
        put(maker, below(maker, 12) ? "|" : "|+");
        put_word(maker);
    }
    put(maker, MULTI_DELIMITER);
}

static void multi_lf_record(text_maker *maker) {
    multi_record(maker);
    put(maker, "\n");
}

static void headers_record(text_maker *maker) {
    PUT_ONE_OF(maker, "GET /", "POST /", "HEAD /");
    put_word(maker);
    put(maker, " HTTP/1.1\r\nHost: ");
    put_word(maker);
    put(maker, ".example");
    for (uint32_t fields = 1 + below(maker, 6); fields--;) {
        PUT_ONE_OF(maker, "\r\nAccept: ", "\r\nUser-Agent: ", "\r\nCookie: ", "\r\nReferer: ");
        put_words(maker, skewed_length(maker, 14));
    }
    put(maker, HEADERS_DELIMITER);
}

static void put_log_line(text_maker *maker) {
    put_timestamp(maker);
    PUT_ONE_OF(maker, " INFO [", " DEBUG [", " WARN [", " ERROR [");
    PUT_ONE_OF(maker, "http-worker-", "scheduler-", "db-pool-", "gc-");
    put_number(maker, below(maker, 32), 1);
    put(maker, "] ");
    put_name(maker);
    put(maker, ": ");
    put_words(maker, skewed_length(maker, 58));
    put(maker, " elapsed_ms=");
    put_number(maker, prng_skewed(&maker->random, 12), 1);
}

static void log_record(text_maker *maker) {
    put_log_line(maker);
    put(maker, "\n");
}

static void put_json(text_maker *maker, size_t text_length) {
    put(maker, "{\"id\":");
    put_number(maker, maker->records + 1, 1);
    put(maker, ",\"time\":\"");
    put_timestamp(maker);
    put(maker, "\",\"user\":\"");
    put_name(maker);
    put(maker, "\",\"tags\":[");
    for (uint32_t tags = prng_skewed(&maker->random, 3); tags--;) {
        put(maker, "\"");
        put_word(maker);
        put(maker, tags ? "\"," : "\"");
    }
    put(maker, "],\"text\":\"");
    put_words(maker, text_length);
    put(maker, "\"}\n");
}

static void jsonl_record(text_maker *maker) {
    put_json(maker, skewed_length(maker, 160));
}

static void long_record(text_maker *maker) {
    put_json(maker, skewed_length(maker, 4096));
}

static void cjk_record(text_maker *maker) {
    for (size_t characters = 1 + skewed_length(maker, 38); characters--;) {
        uint32_t code = below(maker, 12) ? 0x4e00 + prng_skewed(&maker->random, 12) * 5 : 0xff0c;
        *maker->out++ = (char)(0xe0 | code >> 12);
        *maker->out++ = (char)(0x80 | (code >> 6 & 63));
        *maker->out++ = (char)(0x80 | (code & 63));
    }
    put(maker, "\xe3\x80\x82\n");
}

static void mixed_record(text_maker *maker) {
    static const size_t means[] = {8, 8, 60, 130, 2000};
    if (maker->phase_left == 0) {
        maker->phase = below(maker, 5);
        maker->phase_left = prng_skewed(&maker->random, means[maker->phase] > 1000 ? 7 : 11);
    } else {
        maker->phase_left--;
    }
    put_words(maker, skewed_length(maker, means[maker->phase]));
    PUT_ONE_OF(maker, "\n", "\r\n", "\r");
}

static void prose_record(text_maker *maker) {
    if (below(maker, 8))
        put_words(maker, below(maker, 6) ? 66 : below(maker, 66));
    put(maker, "\n");
}

/* A quarter of the words are compounds, most of which are rare, as names and identifiers are. */
static void many_words_record(text_maker *maker) {
    for (uint32_t words = 4 + below(maker, 10); words--;) {
        put_word(maker);
        if (below(maker, 4) == 0)
            put_word(maker);
        put(maker, words ? " " : "\n");
    }
}

static void number_record(text_maker *maker) {
    put_number(maker, prng_skewed(&maker->random, 24), 1);
    put(maker, "\n");
}

static void tagged_record(text_maker *maker) {
    put(maker, "<record>\n  <name>");
    put_name(maker);
    put(maker, "</name>\n  <remark>");
    put_words(maker, skewed_length(maker, 80));
    put(maker, "</remark>\n" TAG_DELIMITER);
}

static void fixed_record(text_maker *maker) {
    char *end = maker->out + FIXED_LENGTH;
    put_number(maker, maker->records + 1, 12);
    put_timestamp(maker);
    put_number(maker, prng_skewed(&maker->random, 20), 10);
    put_words(maker, below(maker, 40));
    while (maker->out < end)
        *maker->out++ = ' ';
}

static void only_terminators(text_maker *maker) {
    put(maker, "\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n");
}

static void no_terminator(text_maker *maker) {
    put_log_line(maker);
    put(maker, " ");
}

static void near_miss(text_maker *maker) {
    char *start = maker->out;
    put(maker, NEAR_MISS_DELIMITER);
    if (below(maker, 64))
        start[below(maker, sizeof NEAR_MISS_DELIMITER - 1)] = '?';
}

static void overlapping_run(text_maker *maker) {
    put(maker, "||||||||||||||||");
}

const dataset datasets[] = {
    {"short", "name;number, about 15 B", DATASET_STANDARD, .add_record = short_record},
    {"csv-crlf", "orders with CR LF, about 75 B", DATASET_STANDARD, .add_record = csv_record},
    {"log", "an application's log, about 130 B", DATASET_STANDARD, .add_record = log_record},
    {"long", "JSON documents, about 4 KB", DATASET_STANDARD, .add_record = long_record},
    {"multi", "fields between |, records ended by |+|, about 130 B", DATASET_STANDARD,
     .delimiter = MULTI_DELIMITER, .add_record = multi_record},
    {"jsonl", "JSON events, about 260 B", DATASET_EXTRA, .add_record = jsonl_record},
    {"cjk", "Chinese characters in UTF-8, about 120 B", DATASET_EXTRA, .add_record = cjk_record},
    {"mixed", "LF, CR and CR LF, in bursts of short and long records", DATASET_EXTRA,
     .add_record = mixed_record},
    {"prose", "wrapped paragraphs of Zipf-distributed words, about 55 B", DATASET_EXTRA,
     .add_record = prose_record},
    {"numbers", "one number a line, about 5 B", DATASET_EXTRA, .add_record = number_record},
    {"tagged", "XML ended by </record> and LF, about 140 B", DATASET_EXTRA, .delimiter = TAG_DELIMITER,
     .add_record = tagged_record},
    {"multi-lf", "as multi, with records ended by |+| and LF", DATASET_EXTRA, .delimiter = MULTI_LF_DELIMITER,
     .add_record = multi_lf_record},
    {"headers", "HTTP requests: lines with CR LF, records ended by two, about 140 B", DATASET_EXTRA,
     .delimiter = HEADERS_DELIMITER, .add_record = headers_record},
    {"many-words", "lines of words, over a million distinct ones in 64 MiB, about 70 B", DATASET_EXTRA, NULL,
     .add_record = many_words_record},
    {"csv-quoted", "--csv: reviews, with a line end in a tenth of the rows, about 155 B", DATASET_EXTRA,
     .add_record = quoted_row, .add_last_record = last_row, .csv = true},
    {"csv-excel", "--csv: as csv-quoted, with CR LF after rows, and LF inside fields", DATASET_EXTRA,
     .add_record = excel_row, .add_last_record = last_excel_row, .csv = true},
    {"csv-stray", "--csv: as csv-quoted, with a quote inside an unquoted field in a row in 50", DATASET_EXTRA,
     .add_record = stray_quote_row, .add_last_record = last_row, .csv = true},
    {"java-log", "--record-start '" DATE_PATTERN "': events, one in 32 with a stack trace, about 240 B",
     DATASET_EXTRA, .add_record = java_event, .record_start = DATE_PATTERN},
    {"fixed", "--record-length 100: padded fields, with no terminator", DATASET_EXTRA,
     .add_record = fixed_record, .record_length = FIXED_LENGTH},
    {"only-terminators", "nothing but LF", DATASET_HOSTILE, .add_record = only_terminators},
    {"no-terminator", "one record", DATASET_HOSTILE, .add_record = no_terminator},
    {"near-misses", "copies of a 23-byte delimiter, nearly all with one byte wrong", DATASET_HOSTILE,
     .delimiter = NEAR_MISS_DELIMITER, .add_record = near_miss},
    {"overlaps", "nothing but |, with the delimiter ||", DATASET_HOSTILE, .delimiter = "||",
     .add_record = overlapping_run},
    {"csv-only-quotes",
     "--csv: nothing but quotes and LF, so that no byte tells whether it is inside a field", DATASET_HOSTILE,
     .add_record = row_of_quotes, .add_last_record = empty_rows, .csv = true},
    {"csv-no-quotes", "--csv: the text of csv-crlf, which has no quote", DATASET_HOSTILE,
     .add_record = csv_record, .csv = true},
    {"log-no-match", "--record-start as for java-log: the text of log, whose every line just fails to match",
     DATASET_HOSTILE, .add_record = log_record, .record_start = DATE_PATTERN},
    {0},
};

const dataset *dataset_find(const char *name) {
    for (const dataset *data = datasets; data->name; data++)
        if (strcmp(data->name, name) == 0)
            return data;
    return NULL;
}
