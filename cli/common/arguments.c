/* Parsing sizes, choices, bytes and delimiters. */
#include "arguments.h"

#include "messages.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

uint64_t parse_size(const char *option, const char *text, uint64_t smallest, uint64_t largest) {
    uint64_t size;
    if (!splitscan_parse_size(text, &size))
        die(STATUS_USAGE, "%s: '%s' is not a whole number below 2^64, with K, M, G or T after it if any",
            option, text);
    if (size < smallest || size > largest)
        die(STATUS_USAGE, "%s: '%s' must be at %s %" PRIu64, option, text, size < smallest ? "least" : "most",
            size < smallest ? smallest : largest);
    return size;
}

bool parse_choice(const char *option, const char *text, const char *first, const char *second) {
    if (strcasecmp(text, first) != 0 && strcasecmp(text, second) != 0)
        die(STATUS_USAGE, "%s: '%s' must be %s or %s", option, text, first, second);
    return strcasecmp(text, second) == 0;
}

/* Moves *text past the escape that follows a backslash, and returns its byte, or -1. */
static int unescape(const char **text) {
    static const char letters[] = "nrt0\\";
    static const char bytes[] = "\n\r\t\0\\";
    const char *at = *text;
    if (at[0] == 'x' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
        *text += 3;
        return (int)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
    }
    const char *letter = *at ? strchr(letters, *at) : NULL;
    ++*text;
    return letter ? bytes[letter - letters] : -1;
}

char parse_byte(const char *option, const char *text) {
    const char *rest = text + (*text != '\0');
    int byte = *text == '\\' && *rest ? unescape(&rest) : (unsigned char)*text;
    if (!*text || byte < 0 || *rest)
        die(STATUS_USAGE, "%s: '%s' must be one byte, or one of \\n \\r \\t \\0 \\\\ \\xHH", option, text);
    return (char)byte;
}

void parse_delimiter(const char *option, const char *text, splitscan_options *options) {
    static char delimiter[SPLITSCAN_MAX_DELIMITER];
    size_t length = 0;
    for (const char *at = text; *at;) {
        int byte = (unsigned char)*at++;
        if (byte == '\\')
            byte = unescape(&at);
        if (byte < 0)
            die(STATUS_USAGE, "%s: '%s' has a bad escape: use \\n \\r \\t \\0 \\\\ or \\xHH", option, text);
        if (length == SPLITSCAN_MAX_DELIMITER)
            die(STATUS_USAGE, "%s: the delimiter is past the limit of %d bytes", option,
                SPLITSCAN_MAX_DELIMITER);
        delimiter[length++] = (char)byte;
    }
    if (length == 0)
        die(STATUS_USAGE, "%s: the delimiter is empty", option);
    options->delimiter = delimiter;
    options->delimiter_length = length;
}
