/* The library's version. */
#include "splitscan.h"

const char *splitscan_version(void) {
    return SPLITSCAN_VERSION;
}
