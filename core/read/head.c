/* Comparing a head with signatures, and telling text from binary data. */
#include "head.h"

#include <ctype.h>
#include <string.h>

static bool fits(stream_head head, format_signature signature) {
    for (size_t i = 0; i < MIN(head.length, signature.length); i++)
        if (signature.bytes[i] == '#' ? !isdigit(head.bytes[i])
                                      : head.bytes[i] != (uint8_t)signature.bytes[i])
            return false;
    return true;
}

bool head_starts_with(stream_head head, format_signature signature) {
    return signature.length > 0 && head.length >= signature.length && fits(head, signature);
}

bool head_may_become(stream_head head, format_signature signature) {
    return head.length < signature.length && fits(head, signature);
}

static bool is_text_byte(uint8_t byte) {
    return byte >= ' ' || (byte && strchr("\t\n\f\r\033", byte));
}

bool head_is_simple_text(stream_head head) {
    for (size_t i = 0; i < MIN(head.length, HEAD_SIZE); i++)
        if (!is_text_byte(head.bytes[i]))
            return false;
    return true;
}

bool head_is_text(stream_head head) {
    for (size_t i = 0; i < MIN(head.length, HEAD_SIZE); i++) {
        uint8_t byte = head.bytes[i];
        bool is_hive_separator = byte >= 1 && byte <= 3;
        if (!is_text_byte(byte) && !is_hive_separator &&
            !memchr(head.delimiter->bytes, byte, head.delimiter->length))
            return false;
    }
    return true;
}
