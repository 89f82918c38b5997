/* Any bytes in JSON, whose strings hold only Unicode. */
#include "format.h"

#include <stdlib.h>
#include <string.h>

static const char digits[] = "0123456789abcdef";

json_t *bytes_to_json(const char *bytes, size_t length) {
    json_t *value = memchr(bytes, '\0', length) ? NULL : json_stringn(bytes, length);
    char *hex = value ? NULL : malloc(2 * length + 1);
    if (!hex)
        return value;
    for (size_t i = 0; i < length; i++) {
        hex[2 * i] = digits[(unsigned char)bytes[i] >> 4];
        hex[2 * i + 1] = digits[bytes[i] & 15];
    }
    value = json_pack("{s:s%}", "hex", hex, 2 * length);
    free(hex);
    return value;
}

char *bytes_from_json(const json_t *value, size_t *length, splitscan_error *error) {
    const char *hex = json_string_value(json_object_get(value, "hex"));
    const char *text = hex ? hex : json_string_value(value);
    if (!text || (hex && (strlen(hex) % 2 || hex[strspn(hex, digits)]))) {
        error_set(error, SPLITSCAN_ERROR_DATA, "expected a string, or an object with hex digits");
        return NULL;
    }
    size_t count = strlen(text) / (hex ? 2 : 1);
    char *bytes = allocate(count + 1, 1, error);
    if (!bytes)
        return NULL;
    for (size_t i = 0; i < count; i++)
        bytes[i] = (char)(hex ? strtol((char[]){hex[2 * i], hex[2 * i + 1], '\0'}, NULL, 16) : text[i]);
    if (length)
        *length = count;
    if (length || strlen(bytes) == count)
        return bytes;
    free(bytes);
    error_set(error, SPLITSCAN_ERROR_DATA, "a name holds a NUL");
    return NULL;
}
