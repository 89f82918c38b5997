/* The columns of the reviews, and the hostile rows. */
#include "csv_rows.h"

#define HEADER "id,time,customer,product,price,review,status"
#define BEFORE_LAST_COLUMN "0,,,,,,"

static void put_customer(text_maker *maker) {
    bool has_comma = below(maker, 4) == 0;
    put(maker, has_comma ? "\"" : "");
    put_name(maker);
    put(maker, has_comma ? ", " : " ");
    put_name(maker);
    put(maker, has_comma ? "\"" : "");
}

static void put_product(text_maker *maker, bool has_stray_quote) {
    if (has_stray_quote) {
        put_number(maker, 1 + below(maker, 64), 1);
        put(maker, "\" ");
    }
    put_words(maker, 8);
}

static void put_clauses(text_maker *maker, uint32_t clauses) {
    while (clauses--) {
        const char *doubled_quote = below(maker, 16) ? "" : "\"\"";
        put(maker, doubled_quote);
        put_words(maker, skewed_length(maker, 28));
        put(maker, doubled_quote);
        put(maker, clauses ? ", " : ".");
    }
}

static void put_review(text_maker *maker) {
    uint32_t kind = below(maker, 10);
    if (kind == 0)
        return;
    if (kind <= 3) {
        put_words(maker, skewed_length(maker, 30));
        return;
    }
    put(maker, "\"");
    put_clauses(maker, 2 + below(maker, 3));
    for (uint32_t lines = kind == 9 ? 1 + below(maker, 3) : 0; lines--;) {
        PUT_ONE_OF(maker, "\n", "\n\n");
        put_clauses(maker, 1 + below(maker, 3));
    }
    put(maker, "\"");
}

static void put_columns(text_maker *maker, bool has_stray_quote) {
    if (maker->records == 0) {
        put(maker, HEADER);
        return;
    }
    put_number(maker, maker->records, 1);
    put(maker, ",");
    put_date_and_time(maker, " ");
    put(maker, ",");
    put_customer(maker);
    put(maker, ",");
    put_product(maker, has_stray_quote);
    put(maker, ",");
    put_number(maker, prng_skewed(&maker->random, 10), 1);
    put(maker, ".");
    put_number(maker, below(maker, 100), 2);
    put(maker, ",");
    put_review(maker);
    PUT_ONE_OF(maker, ",published", ",pending", ",hidden");
}

void quoted_row(text_maker *maker) {
    put_columns(maker, false);
    put(maker, "\n");
}

void excel_row(text_maker *maker) {
    put_columns(maker, false);
    put(maker, "\r\n");
}

void stray_quote_row(text_maker *maker) {
    put_columns(maker, below(maker, 50) == 0);
    put(maker, "\n");
}

static void put_padded_row(text_maker *maker, size_t length, const char *terminator) {
    const char *end = maker->out + length;
    put(maker, BEFORE_LAST_COLUMN);
    while (maker->out + strlen(terminator) < end)
        put(maker, "x");
    put(maker, terminator);
}

void last_row(text_maker *maker, size_t length) {
    put_padded_row(maker, length, "\n");
}

void last_excel_row(text_maker *maker, size_t length) {
    put_padded_row(maker, length, "\r\n");
}

void row_of_quotes(text_maker *maker) {
    put(maker, "\"");
    for (uint32_t parts = below(maker, 6); parts--;)
        PUT_ONE_OF(maker, "\n", "\"\"");
    put(maker, "\"\n");
}

void empty_rows(text_maker *maker, size_t length) {
    while (length--)
        put(maker, "\n");
}
