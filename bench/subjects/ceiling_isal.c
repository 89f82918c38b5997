/* ISA-L's inflate, bare. */
#include "subjects/ceiling_decoder.h"

#include <isa-l/igzip_lib.h>

int64_t decode_with_isal(const char *stored, size_t size, char *buffer, size_t buffer_size) {
    static struct inflate_state state;
    isal_inflate_init(&state);
    const uint8_t *end = (const uint8_t *)stored + size;
    state.next_in = (uint8_t *)stored;
    for (int64_t total = 0;;) {
        const uint8_t *start = state.next_in;
        state.crc_flag = ISAL_GZIP;
        state.avail_in = (uint32_t)MIN(end - start, INT32_MAX);
        state.next_out = (uint8_t *)buffer;
        state.avail_out = (uint32_t)buffer_size;
        if (isal_inflate(&state) != ISAL_DECOMP_OK)
            return -1;
        total += (char *)state.next_out - buffer;
        bool ends_member = state.block_state == ISAL_BLOCK_FINISH;
        if (ends_member && state.next_in == end)
            return total;
        if (ends_member)
            isal_inflate_reset(&state);
        else if (state.next_in == start && state.avail_out == buffer_size)
            return -1;
    }
}
