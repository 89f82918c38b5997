/* Any record format against the reference. The input chooses the format, the backend and the cuts. */
#include "format_checks.h"
#include "fuzz.h"

static splitscan_options take_format(text *input) {
    static const char *const patterns[] = {"\\d", "a+b$", "\\S", "(?!x)", ".{3}\\b", "$"};
    size_t kind = take_byte(input) % 4;
    size_t choice = take_byte(input);
    size_t limit = take_byte(input);
    size_t leading = take_byte(input);
    splitscan_options options = {.skip = leading >> 6, .header = leading & 32, .codec = "none"};
    if (kind == 0) {
        options.record_length = 1 + choice;
        return options;
    }
    options.max_line_length = leading & 16 ? 1 + limit : 0;
    if (kind == 1) {
        options.record_start = patterns[choice % COUNT_OF(patterns)];
        return options;
    }
    options.csv = true;
    options.separator = choice & 1 ? ',' : 0;
    options.escape = choice & 2 ? '\\' : 0;
    options.max_quoted_length = choice & 4 ? 1 + limit * (choice & 8 ? 1 : 9) : 0;
    return options;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    text input = {(char *)data, size, 0};
    char backend[64] = "";
    splitscan_options options = completed(take_format(&input), backend, MIB);
    size_t buffer = take_byte(&input);
    snprintf(backend, sizeof backend, "%s,buffer=%zu", buffer % 3 ? "auto" : "mmap", 1 + buffer * buffer);
    size_t cut_a = take_byte(&input);
    size_t cut_b = take_byte(&input);

    /* Repeats make texts long enough for the vector kernel, and for a look back of several steps. */
    text content = {0};
    for (size_t repeats = 1 + take_byte(&input) % 64; repeats-- && content.length < 20 * KIB;)
        append(&content, input.data, input.length);
    check_three_ranges(content, &options, cut_a, cut_b);
    free(content.data);
    return 0;
}
