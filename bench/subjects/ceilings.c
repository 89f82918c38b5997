/* Passes that move every byte and look for nothing. */
#include "subjects/ceilings.h"

#include "subjects/ceiling_direct.h"
#include "system/files.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define STREAMS 4

static volatile uint64_t sink; /* keeps the loads */

/* Walks through `streams` equal parts of the text at once. */
static inline __attribute__((always_inline)) uint64_t load_in_vectors(const char *text, size_t size,
                                                                      size_t streams) {
    typedef uint64_t words __attribute__((vector_size(32), may_alias));
    words lanes[4] = {0};
    size_t part = size / streams / sizeof lanes * sizeof lanes;
    for (size_t at = 0; at < part; at += sizeof lanes)
        for (size_t stream = 0; stream < streams; stream++)
            for (size_t i = 0; i < 4; i++)
                lanes[i] |= ((const words *)(text + stream * part + at))[i];
    words all = lanes[0] | lanes[1] | lanes[2] | lanes[3];
    uint64_t bits = all[0] | all[1] | all[2] | all[3];
    for (size_t at = streams * part; at < size; at++)
        bits |= (unsigned char)text[at];
    return bits;
}

#ifdef __x86_64__
static __attribute__((target("avx2"))) uint64_t load_with_avx2(const char *text, size_t size,
                                                               size_t streams) {
    return load_in_vectors(text, size, streams);
}
#endif

static uint64_t load_every_byte(const char *text, size_t size, size_t streams) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        return load_with_avx2(text, size, streams);
#endif
    return load_in_vectors(text, size, streams);
}

void load_bytes(const char *text, size_t size) {
    sink = load_every_byte(text, size, 1);
}

static pass_outcome load_mappings(const workload *work, size_t streams) {
    for (size_t i = 0; i < work->extent_count; i++) {
        const file_extent *file = &work->extents[i];
        const char *text = map_file(file->path, file->length);
        sink = load_every_byte(text, file->length, streams);
        unmap_file(text, file->length);
    }
    return PASS_RIGHT;
}

static pass_outcome mapping_pass(subject *self, bool thorough, splitscan_error *error) {
    (void)thorough, (void)error;
    return load_mappings(self->work, 1);
}

/* Several streams keep more of the CPU's prefetches in flight than one does. */
static pass_outcome interleaved_pass(subject *self, bool thorough, splitscan_error *error) {
    (void)thorough, (void)error;
    return load_mappings(self->work, STREAMS);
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
    subject_add(list, model, CEILING_PREFIX "mmap-streams", interleaved_pass);
    subject_add(list, model, CEILING_PREFIX "read", read_pass);
    if (HAVE_URING && model->cold) {
        subject_add(list, model, CEILING_PREFIX "direct", direct_read_pass);
        subject_add(list, model, CEILING_PREFIX "direct-load", direct_load_pass);
    }
}
