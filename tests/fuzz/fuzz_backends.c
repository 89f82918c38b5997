/* Any backend against the reference. The input chooses the backend, buffer, delimiter, limit and cuts. */
#include "fuzz.h"

static const char *choose_backend(size_t choice) {
    const char *const *pairs = backend_pairs();
    size_t count = 0;
    while (pairs[count] && !strstr(pairs[count], "direct")) /* a file in memory may have no O_DIRECT */
        count++;
    return pairs[choice % MAX(count, 1)];
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    text input = {(char *)data, size, 0};
    const char *pair = choose_backend(take_byte(&input));
    size_t buffer = take_byte(&input);
    char backend[64];
    snprintf(backend, sizeof backend, "%s,buffer=%zu", pair, 1 + buffer * buffer);
    size_t max_line_length = take_byte(&input);
    size_t cut_a = take_byte(&input);
    size_t cut_b = take_byte(&input);
    size_t repeats = take_byte(&input);
    text delimiter = take(&input, take_byte(&input) % 80);
    splitscan_options options = options_with(backend, delimiter.length ? delimiter : NO_DELIMITER);
    options.max_line_length = max_line_length > 127 ? max_line_length - 127 : 0;
    options.codec = "none";

    /* Repeats make texts long enough for the scanners to adapt. */
    text content = {0};
    for (repeats = repeats > 224 ? (repeats - 224) * 4 : 1; repeats-- && content.length < 40 * KIB;)
        append(&content, input.data, input.length);
    check_three_ranges(content, &options, cut_a, cut_b);
    free(content.data);
    return 0;
}
