/* Writing bytes as \xHH. The programs use this too. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

typedef enum {
    ESCAPE_CONTROLS,
    ESCAPE_CONTROLS_AND_HIGH_BYTES,
    ESCAPE_ALL
} escape_rule;

/* Enough room for any `length` bytes. */
#define ESCAPED_SIZE(length) (4 * (length) + 1)

/* Writes as many of the bytes as fit into `size`, and a NUL. Returns `target`. */
static inline char *escape_bytes(char *target, size_t size, const void *bytes, size_t length,
                                 escape_rule rule) {
    size_t used = 0;
    for (size_t i = 0; i < length && used + sizeof "\\x00" <= size; i++) {
        unsigned char byte = ((const unsigned char *)bytes)[i];
        bool is_control = byte < ' ' || byte == 0x7f;
        if (rule == ESCAPE_ALL || is_control || (byte > 0x7f && rule == ESCAPE_CONTROLS_AND_HIGH_BYTES))
            used += (size_t)sprintf(target + used, "\\x%02x", byte);
        else
            target[used++] = (char)byte;
    }
    target[used] = '\0';
    return target;
}
