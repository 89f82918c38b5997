/* Escaping names for tables and JSON. */
#include "text.h"

#include "memory.h"
#include "support/escape.h"

char *printable(const char *text) {
    json_t *utf8 = json_string(text);
    escape_rule rule = utf8 ? ESCAPE_CONTROLS : ESCAPE_CONTROLS_AND_HIGH_BYTES;
    json_decref(utf8);
    size_t length = strlen(text);
    return escape_bytes(checked(malloc(ESCAPED_SIZE(length))), ESCAPED_SIZE(length), text, length, rule);
}

json_t *json_text(const char *text) {
    json_t *string = json_string(text);
    if (string)
        return string;
    char *escaped = printable(text);
    string = checked(json_string(escaped));
    free(escaped);
    return string;
}
