/* Reading a size from text. */
#include "splitscan.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

bool splitscan_parse_size(const char *text, uint64_t *size) {
    static const char units[] = "KMGT";
    if (!isdigit((unsigned char)*text))
        return false;
    char *rest;
    errno = 0;
    uint64_t number = strtoull(text, &rest, 10);
    const char *unit = *rest ? strchr(units, toupper((unsigned char)*rest)) : NULL;
    unsigned shift = unit ? 10 * (unsigned)(unit - units + 1) : 0;
    if (errno || rest[unit != NULL] || number > UINT64_MAX >> shift)
        return false;
    *size = number << shift;
    return true;
}
