/* Gives each file, mapped, to the bare decoder of its format. */
#include "subjects/ceiling_decoder.h"

#include "system/files.h"

#include <string.h>

static bare_decoder *decoder_for(const char *decoding) {
    if (HAVE_ISAL && strcmp(decoding, "gzip") == 0)
        return decode_with_isal;
    if (HAVE_ZSTD && strcmp(decoding, "zstd") == 0)
        return decode_with_zstd;
    return NULL;
}

static pass_outcome decoder_pass(subject *self, bool thorough, splitscan_error *error) {
    (void)thorough;
    static _Alignas(4096) char buffer[256 * KIB];
    const workload *work = self->work;
    uint64_t total = 0;
    for (const file_extent *file = work->extents; file < work->extents + work->extent_count; file++) {
        bare_decoder *decode = file->decoding ? decoder_for(file->decoding) : NULL;
        if (!decode)
            return pass_fails(PASS_UNAVAILABLE, error, "it reads gzip and zstd only, and this input has %s",
                              file->decoding ? file->decoding : "plain text");
        const char *stored = map_file(file->path, file->length);
        int64_t size = decode(stored, file->length, buffer, sizeof buffer);
        unmap_file(stored, file->length);
        /* The library accepts more than a bare decoder does, such as zeros after the last member. */
        if (size < 0)
            return pass_fails(self->is_timed ? PASS_FAILED : PASS_UNAVAILABLE, error, "it cannot decode %s",
                              file->path);
        total += (uint64_t)size;
    }
    if (total < work->expected.length_sum)
        return pass_fails(PASS_WRONG, error, "wrong answer: it found less text than the records hold");
    return PASS_RIGHT;
}

void add_decoder_ceiling(subject_list *list, const subject *model) {
    subject_add(list, model, CEILING_PREFIX "decoder", decoder_pass);
}
