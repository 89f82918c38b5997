/* Passes that move every byte and look for nothing. */
#include "subjects/ceilings.h"

#include "subjects/ceiling_direct.h"
#include "system/files.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static volatile uint64_t sink; /* keeps the loads */

static inline __attribute__((always_inline)) uint64_t load_in_vectors(const char *text, size_t size) {
    typedef uint64_t words __attribute__((vector_size(32), may_alias));
    words lanes[4] = {0};
    size_t at = 0;
    for (; at + sizeof lanes <= size; at += sizeof lanes)
        for (size_t i = 0; i < 4; i++)
            lanes[i] |= ((const words *)(text + at))[i];
    words all = lanes[0] | lanes[1] | lanes[2] | lanes[3];
    uint64_t bits = all[0] | all[1] | all[2] | all[3];
    while (at < size)
        bits |= (unsigned char)text[at++];
    return bits;
}

#ifdef __x86_64__
static __attribute__((target("avx2"))) uint64_t load_with_avx2(const char *text, size_t size) {
    return load_in_vectors(text, size);
}
#endif

static uint64_t load_every_byte(const char *text, size_t size) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        return load_with_avx2(text, size);
#endif
    return load_in_vectors(text, size);
}

static pass_outcome mapping_pass(subject *self, bool thorough, splitscan_error *error) {
    (void)thorough, (void)error;
    for (size_t i = 0; i < self->work->extent_count; i++) {
        const file_extent *file = &self->work->extents[i];
        const char *text = map_file(file->path, file->length);
        sink = load_every_byte(text, file->length);
        unmap_file(text, file->length);
    }
    return PASS_RIGHT;
}

static pass_outcome read_pass(subject *self, bool thorough, splitscan_error *error) {
    (void)thorough;
    static _Alignas(4096) char piece[256 * KIB];
    for (size_t i = 0; i < self->work->extent_count; i++) {
        const file_extent *file = &self->work->extents[i];
        int descriptor = open_or_die(file->path, O_RDONLY);
        uint64_t total = 0;
        while (total < file->length) {
            ssize_t got = read(descriptor, piece, sizeof piece);
            if (got <= 0)
                break;
            total += (size_t)got;
        }
        close(descriptor);
        if (total < file->length)
            return pass_fails(PASS_FAILED, error, "%s: cannot be read to its end", file->path);
    }
    return PASS_RIGHT;
}

void add_ceilings(subject_list *list, const subject *model) {
    subject_add(list, model, CEILING_PREFIX "mmap", mapping_pass);
    subject_add(list, model, CEILING_PREFIX "read", read_pass);
    if (HAVE_URING && model->cold)
        subject_add(list, model, CEILING_PREFIX "direct", direct_read_pass);
}
