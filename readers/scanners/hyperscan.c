/* Hyperscan in block mode. */
#include "../lazy_library.h"
#include "candidates.h"
#include "support/escape.h"

#include <hs.h>
#include <stdlib.h>

/* Hyperscan matches at most this much of a delimiter; confirm_candidates() compares the rest. */
#define LONGEST_PATTERN ((size_t)64)

static struct {
    LAZY_POINTER(hs_valid_platform);
    LAZY_POINTER(hs_compile);
    LAZY_POINTER(hs_free_compile_error);
    LAZY_POINTER(hs_free_database);
    LAZY_POINTER(hs_alloc_scratch);
    LAZY_POINTER(hs_free_scratch);
    LAZY_POINTER(hs_scan);
    bool loaded;
} library;

typedef struct {
    hs_database_t *database;
    hs_scratch_t *scratch;
} compiled_pattern;

typedef struct {
    const text_slice *slice;
    uint32_t bias;
    scan_result result;
} match_sink;

static int on_line_byte(unsigned id, unsigned long long from, unsigned long long to, unsigned flags,
                        void *context) {
    (void)id, (void)from, (void)flags;
    match_sink *sink = context;
    bool is_pair = starts_cr_lf(sink->slice, to - 1);
    if (is_pair)
        sink->result.width = 0;
    /* A pair is reported at its LF, unless that lies past the limit. */
    if (!is_pair || to == sink->slice->limit)
        sink->slice->ends[sink->result.count++] = sink->bias + (uint32_t)to + is_pair;
    return 0;
}

static int on_delimiter(unsigned id, unsigned long long from, unsigned long long to, unsigned flags,
                        void *context) {
    (void)id, (void)from, (void)flags;
    match_sink *sink = context;
    sink->slice->ends[sink->result.count++] = sink->bias + (uint32_t)to;
    return 0;
}

static scan_result scan(void *state, const record_delimiter *delimiter, const text_slice *slice) {
    const compiled_pattern *pattern = state;
    size_t matched = MIN(delimiter->length, LONGEST_PATTERN);
    match_sink sink = {slice, slice->base + (uint32_t)(delimiter->length - matched), {.width = 1}};
    size_t length = slice->limit + MAX(matched, 1) - 1;
    sink.result.failed = library.hs_scan(pattern->database, (const char *)slice->data, (unsigned)length, 0,
                                         pattern->scratch, matched ? on_delimiter : on_line_byte, &sink);
    if (matched && !confirm_candidates(delimiter, slice, matched == delimiter->length, &sink.result.count))
        sink.result.count = search_delimiter(delimiter, slice);
    return sink.result;
}

static void destroy(void *state) {
    compiled_pattern *pattern = state;
    library.hs_free_scratch(pattern->scratch);
    library.hs_free_database(pattern->database);
    free(pattern);
}

/* Hex escapes, because the literal API of 5.4.0 and 5.4.1 mishandles NUL. */
static bool compile(compiled_pattern *pattern, const record_delimiter *delimiter, splitscan_error *error) {
    char expression[ESCAPED_SIZE(LONGEST_PATTERN)] = "[\\r\\n]";
    if (delimiter->length)
        escape_bytes(expression, sizeof expression, delimiter->bytes, MIN(delimiter->length, LONGEST_PATTERN),
                     ESCAPE_ALL);
    hs_compile_error_t *failure;
    if (library.hs_compile(expression, 0, HS_MODE_BLOCK, NULL, &pattern->database, &failure) != HS_SUCCESS) {
        (void)FAIL(error, UNAVAILABLE, "Hyperscan cannot compile the delimiter: %s", failure->message);
        library.hs_free_compile_error(failure);
        return false;
    }
    return library.hs_alloc_scratch(pattern->database, &pattern->scratch) == HS_SUCCESS || FAIL_MEMORY(error);
}

static bool make_available(splitscan_error *error) {
    static const lazy_function functions[] = {LAZY_FUNCTION(hs_valid_platform),
                                              LAZY_FUNCTION(hs_compile),
                                              LAZY_FUNCTION(hs_free_compile_error),
                                              LAZY_FUNCTION(hs_free_database),
                                              LAZY_FUNCTION(hs_alloc_scratch),
                                              LAZY_FUNCTION(hs_free_scratch),
                                              LAZY_FUNCTION(hs_scan)};
    if (!load_library("libhs.so.5", functions, COUNT_OF(functions), &library.loaded, error))
        return false;
    return library.hs_valid_platform() == HS_SUCCESS ||
           FAIL(error, UNAVAILABLE, "this CPU cannot run Hyperscan");
}

static void *create(const record_delimiter *delimiter, splitscan_error *error) {
    compiled_pattern *pattern = make_available(error) ? allocate(1, sizeof *pattern, error) : NULL;
    if (!pattern || compile(pattern, delimiter, error))
        return pattern;
    destroy(pattern);
    return NULL;
}

const scanner_type hyperscan_scanner = {.create = create, .destroy = destroy, .scan = scan};
