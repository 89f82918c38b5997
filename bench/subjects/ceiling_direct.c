/* The device's rate: the reads of uring-direct, with the bytes left alone or only loaded. */
#include "subjects/ceiling_direct.h"

#include "common/memory.h"
#include "subjects/backends.h"
#include "subjects/ceilings.h"

#include <fcntl.h>
#include <liburing.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    struct io_uring ring;
    splitscan_backend_info settings;
    char *buffers;
    bool registered;
    bool loads;
} direct_reader;

static void queue_read(direct_reader *reader, int descriptor, uint64_t slot, uint64_t offset) {
    struct io_uring_sqe *entry = io_uring_get_sqe(&reader->ring);
    char *target = reader->buffers + slot * reader->settings.buffer;
    if (reader->registered)
        io_uring_prep_read_fixed(entry, descriptor, target, (unsigned)reader->settings.buffer, offset, 0);
    else
        io_uring_prep_read(entry, descriptor, target, (unsigned)reader->settings.buffer, offset);
    io_uring_sqe_set_data64(entry, slot);
}

static bool read_file(direct_reader *reader, const file_extent *file) {
    int descriptor = open(file->path, O_RDONLY | O_DIRECT | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    uint64_t offset = 0;
    uint64_t total = 0;
    unsigned in_flight = 0;
    for (; in_flight < reader->settings.depth && offset < file->length; offset += reader->settings.buffer)
        queue_read(reader, descriptor, in_flight++, offset);
    while (in_flight && io_uring_submit_and_wait(&reader->ring, 1) >= 0) {
        for (struct io_uring_cqe *done; io_uring_peek_cqe(&reader->ring, &done) == 0;
             offset += reader->settings.buffer) {
            total += (uint64_t)MAX(done->res, 0);
            if (reader->loads && done->res > 0)
                load_bytes(reader->buffers + done->user_data * reader->settings.buffer, (size_t)done->res);
            if (offset < file->length)
                queue_read(reader, descriptor, done->user_data, offset);
            else
                in_flight--;
            io_uring_cqe_seen(&reader->ring, done);
        }
    }
    close(descriptor);
    return total >= file->length;
}

static pass_outcome read_files(subject *self, bool loads, splitscan_error *error) {
    if (!self->state) {
        splitscan_backend_info settings;
        if (!probe_backend("uring-direct", &settings, error))
            return PASS_UNAVAILABLE;
        self->state = memcpy(checked(malloc(sizeof settings)), &settings, sizeof settings);
    }
    direct_reader reader = {.settings = *(splitscan_backend_info *)self->state, .loads = loads};
    if (io_uring_queue_init(reader.settings.depth, &reader.ring, 0) != 0)
        return pass_fails(PASS_UNAVAILABLE, error, "io_uring is refused");
    size_t size = roundup(reader.settings.buffer * reader.settings.depth, HUGE_PAGE);
    char *area = mmap(NULL, size + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    checked(area == MAP_FAILED ? NULL : area);
    reader.buffers = area + -(uintptr_t)area % HUGE_PAGE;
    madvise(reader.buffers, size, MADV_HUGEPAGE);
    reader.registered =
        io_uring_register_buffers(&reader.ring, &(struct iovec){reader.buffers, size}, 1) == 0;
    bool fine = true;
    for (size_t i = 0; fine && i < self->work->extent_count; i++)
        fine = read_file(&reader, &self->work->extents[i]);
    io_uring_queue_exit(&reader.ring);
    munmap(area, size + HUGE_PAGE);
    return fine ? PASS_RIGHT : pass_fails(PASS_UNAVAILABLE, error, "the file system refuses O_DIRECT");
}

pass_outcome direct_read_pass(subject *self, bool thorough, splitscan_error *error) {
    (void)thorough;
    return read_files(self, false, error);
}

pass_outcome direct_load_pass(subject *self, bool thorough, splitscan_error *error) {
    (void)thorough;
    return read_files(self, true, error);
}
