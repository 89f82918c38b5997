/* The table of compressed forms. */
#include "workload/compression.h"

#include "common/memory.h"
#include "system/process.h"

#include <string.h>

const compression gzip_member = {".gz", "gzip", "-c", HAVE_ISAL};
const compression bgzf_blocks = {".bgzf.gz", "bgzip", "-c", HAVE_ISAL};
const compression zstd_frame = {".zst", "zstd", "-cq", HAVE_ZSTD};
const compression zstd_frames = {".frames.zst", "pzstd", "-cq", HAVE_ZSTD};
const compression bzip2_stream = {".bz2", "bzip2", "-c", HAVE_BZIP2};

const compression *compression_find(const char *suffix) {
    static const compression *const all[] = {&gzip_member, &bgzf_blocks, &zstd_frame, &zstd_frames,
                                             &bzip2_stream};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (strcmp(all[i]->suffix, suffix) == 0)
            return all[i];
    return NULL;
}

char *compression_problem(const compression *form) {
    if (!form->has_codec)
        return format_text("this build cannot read %s files", form->suffix);
    return is_installed(form->tool) ? NULL : format_text("%s, which makes it, is not installed", form->tool);
}
