/* A scalar state machine, and a loop of memchr() calls, each over one mapping. Neither knows escapes. */
#include "subjects/peer_csv.h"

#include "subjects/peer_scan.h"
#include "system/files.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define UNROLLED 8

typedef struct {
    char quote;
    bool is_separator[UINT8_MAX + 1];
    bool is_quote_or_lf[UINT8_MAX + 1];
} csv_dialect;

typedef struct {
    const csv_dialect *dialect;
    const char *end;
    const char *next_quote; /* for memchr() */
} csv_text;

/* Returns the LF that ends the row, or the end of the text. */
typedef const char *row_finder(csv_text *text, const char *row);

static inline bool opens_field(const csv_text *text, const char *row, const char *quote) {
    return quote == row || text->dialect->is_separator[(unsigned char)quote[-1]];
}

static inline bool is_wanted(const csv_dialect *dialect, bool is_quoted, char byte) {
    return is_quoted ? byte == dialect->quote : dialect->is_quote_or_lf[(unsigned char)byte];
}

/* Stays in one state, up to the first byte that may end it. */
static inline const char *run_state(const csv_text *text, bool is_quoted, const char *at) {
    for (; text->end - at >= UNROLLED; at += UNROLLED) {
#pragma GCC unroll 8
        for (int i = 0; i < UNROLLED; i++)
            if (__builtin_expect(is_wanted(text->dialect, is_quoted, at[i]), 0))
                return at + i;
    }
    while (at < text->end && !is_wanted(text->dialect, is_quoted, *at))
        at++;
    return at;
}

/* Each state is a loop, so no byte waits for the one before. On a Zen 3 that beats a table of transitions,
 * even one packed into shifts. */
static inline const char *find_with_states(csv_text *text, const char *row) {
    for (const char *at = row;;) {
        at = run_state(text, false, at);
        if (at == text->end || *at == '\n')
            return at;
        if (!opens_field(text, row, at)) {
            at++;
            continue;
        }
        do
            at = run_state(text, true, at + 1);
        while (at < text->end && ++at < text->end && *at == text->dialect->quote);
    }
}

static inline const char *find_byte(const csv_text *text, const char *at, char byte) {
    const char *hit = memchr(at, byte, (size_t)(text->end - at));
    return hit ? hit : text->end;
}

/* It keeps the next quote and the next LF, and searches for each again only once it has passed it. */
static inline const char *find_with_memchr(csv_text *text, const char *row) {
    char quote = text->dialect->quote;
    const char *row_end = find_byte(text, row, '\n');
    if (!text->next_quote)
        text->next_quote = find_byte(text, row, quote);
    while (text->next_quote < row_end) {
        const char *at = text->next_quote;
        if (!opens_field(text, row, at)) {
            at++;
        } else {
            do
                at = find_byte(text, at + 1, quote);
            while (at < text->end && ++at < text->end && *at == quote);
        }
        text->next_quote = find_byte(text, at, quote);
        if (row_end < at)
            row_end = find_byte(text, at, '\n');
    }
    return row_end;
}

const char *after_mark(const char *start, size_t size) {
    size_t length = strlen(BYTE_ORDER_MARK);
    return size >= length && memcmp(start, BYTE_ORDER_MARK, length) == 0 ? start + length : start;
}

static inline __attribute__((always_inline)) void scan(const subject *self, const file_extent *file,
                                                       answer *found, row_finder *find) {
    const char *start = map_file(file->path, file->length);
    csv_text text = {self->state, .end = start + file->length};
    peer_work work = peer_work_for(self->work);
    answer sums = *found;
    size_t key = 0;
    for (const char *row = after_mark(start, file->length); row < text.end; row = start + key) {
        const char *row_end = find(&text, row);
        peer_add(&sums, work, row, (size_t)(row_end - row), key);
        key = MIN((size_t)(row_end - start) + 1, file->length);
    }
    *found = sums;
    unmap_file(start, file->length);
}

static void scan_with_states(const subject *self, const file_extent *file, answer *found) {
    scan(self, file, found, find_with_states);
}

static void scan_with_memchr(const subject *self, const file_extent *file, answer *found) {
    scan(self, file, found, find_with_memchr);
}

static pass_outcome states_pass(subject *self, bool thorough, splitscan_error *error) {
    (void)thorough;
    return run_peer(self, scan_with_states, error);
}

static pass_outcome memchr_pass(subject *self, bool thorough, splitscan_error *error) {
    (void)thorough;
    return run_peer(self, scan_with_memchr, error);
}

static csv_dialect *dialect_of(const splitscan_options *options) {
    csv_dialect *dialect = checked(calloc(1, sizeof *dialect));
    dialect->quote = (char)(options->quote ? options->quote : '"');
    dialect->is_quote_or_lf[(unsigned char)dialect->quote] = dialect->is_quote_or_lf['\n'] = true;
    const char given[] = {options->separator, '\0'};
    for (const char *separator = *given ? given : ",;\t|"; *separator; separator++)
        dialect->is_separator[(unsigned char)*separator] = true;
    return dialect;
}

void add_csv_peers(subject_list *list, const subject *model) {
    const splitscan_options *options = &model->work->options;
    subject_add(list, model, PEER_PREFIX "state-machine", states_pass)->state = dialect_of(options);
    subject_add(list, model, PEER_PREFIX "memchr", memchr_pass)->state = dialect_of(options);
    if (HAVE_LIBCSV)
        subject_add(list, model, PEER_PREFIX "libcsv", libcsv_pass)->version = libcsv_version();
}
