/* libzstd's streaming decoder, bare. */
#include "subjects/ceiling_decoder.h"

#include <zstd.h>

int64_t decode_with_zstd(const char *stored, size_t size, char *buffer, size_t buffer_size) {
    ZSTD_DCtx *decoder = checked(ZSTD_createDCtx());
    ZSTD_inBuffer in = {stored, size, 0};
    ZSTD_outBuffer out = {buffer, buffer_size, 0};
    int64_t total = 0;
    size_t wanted; /* 0 at the end of a frame */
    do {
        out.pos = 0;
        wanted = ZSTD_decompressStream(decoder, &out, &in);
        total += (int64_t)out.pos;
    } while (!ZSTD_isError(wanted) && (in.pos < size || (wanted && out.pos)));
    ZSTD_freeDCtx(decoder);
    return wanted == 0 ? total : -1;
}
