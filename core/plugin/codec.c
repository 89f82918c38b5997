/* What the core and the codecs both need of iconv. */
#include "codec.h"

#include <errno.h>

bool open_converter(const char *encoding, iconv_t *converter, splitscan_error *error) {
    *converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)*converter != -1)
        return true;
    if (errno != EINVAL)
        return FAIL_ERRNO(error, errno, "cannot convert from %.100s", encoding);
    return FAIL(error, ARGUMENT, "unknown encoding '%.100s': `iconv -l` lists the choices", encoding);
}
