/* io_uring: a ring of buffers, all being read while one is scanned. With O_DIRECT the device writes into them
 * itself, and the page cache is neither used nor disturbed. */
#include "plugin/registry.h"
#include "read/input.h"
#include "support/thread_number.h"

#include <errno.h>
#include <fcntl.h>
#include <liburing.h>
#include <stdlib.h>
#include <unistd.h>

#define MAX_RING_BYTES (1024 * MIB)

typedef struct {
    int64_t offset;
    size_t length;
    int result;
    bool done;
} ring_read;

typedef struct {
    byte_stream stream;
    struct io_uring ring;
    pid_t process;   /* that made the ring; 0 while there is none */
    uint64_t thread; /* that queued the reads */
    bool direct;
    bool registered;
    size_t buffer_size;
    unsigned depth;
    uint8_t *buffers;

    const byte_input *input;
    int64_t likely_end;
    int64_t position;  /* of the next byte to deliver */
    int64_t requested; /* the offset of the next read to queue */
    size_t oldest;     /* reads are numbered; [oldest, newest) are queued and not delivered */
    size_t newest;
    unsigned in_flight;
    ring_read reads[];
} ring_stream;

static size_t alignment(const ring_stream *self) {
    return self->direct ? PAGE_ALIGNMENT : 1;
}

static uint8_t *buffer_of(const ring_stream *self, size_t number) {
    return self->buffers + number % self->depth * self->buffer_size;
}

static void queue_reads(ring_stream *self) {
    int64_t limit = MIN(read_ahead_limit(self->position, self->likely_end), self->input->length);
    while (self->newest - self->oldest < self->depth && self->requested < limit) {
        size_t length = MIN(self->buffer_size, roundup((size_t)(limit - self->requested), alignment(self)));
        struct io_uring_sqe *entry = io_uring_get_sqe(&self->ring);
        uint8_t *target = buffer_of(self, self->newest);
        uint64_t offset = (uint64_t)self->requested;
        if (self->registered)
            io_uring_prep_read_fixed(entry, self->input->descriptor, target, (unsigned)length, offset, 0);
        else
            io_uring_prep_read(entry, self->input->descriptor, target, (unsigned)length, offset);
        ring_read *read = &self->reads[self->newest++ % self->depth];
        *read = (ring_read){.offset = self->requested, .length = length};
        io_uring_sqe_set_data(entry, read);
        self->requested += (int64_t)length;
        self->in_flight++;
    }
}

static bool is_transient(int result) {
    return result == -EINTR || result == -EAGAIN;
}

/* Submits what is queued and takes what is complete. Returns 0 or a negated errno value. */
static int exchange(ring_stream *self, unsigned wait_for) {
    int result = io_uring_submit_and_wait(&self->ring, wait_for);
    for (struct io_uring_cqe *completion; io_uring_peek_cqe(&self->ring, &completion) == 0;) {
        ring_read *read = io_uring_cqe_get_data(completion);
        read->result = completion->res;
        read->done = true;
        self->in_flight--;
        io_uring_cqe_seen(&self->ring, completion);
    }
    return result >= 0 || is_transient(result) ? 0 : result;
}

/* The kernel may still write into the buffers, so they are reused only after every read has come back. */
static int drain(ring_stream *self) {
    int result = 0;
    while (self->in_flight && result == 0)
        result = exchange(self, 1);
    self->oldest = self->newest = 0;
    return result;
}

static bool open_ring(ring_stream *self, splitscan_error *error) {
    int result = io_uring_queue_init(self->depth, &self->ring, 0);
    if (result < 0) {
        error_set_errno(error, -result, "io_uring is refused by the kernel, seccomp or a resource limit");
        error->status = SPLITSCAN_ERROR_UNAVAILABLE;
        return false;
    }
    self->process = getpid();
    /* Registering counts against RLIMIT_MEMLOCK. Where that is too low, the same reads work unregistered. */
    struct iovec buffers = {self->buffers, self->buffer_size * self->depth};
    self->registered = self->direct && io_uring_register_buffers(&self->ring, &buffers, 1) == 0;
    return true;
}

/* After fork() the ring, its reads and its registered buffers are the parent's. Closing our view of the ring
 * does not disturb them. */
static void leave_inherited_ring(ring_stream *self) {
    if (!self->process || self->process == getpid())
        return;
    io_uring_queue_exit(&self->ring);
    self->process = 0;
    self->in_flight = 0;
}

/* Starts the queue over, for the calling thread. */
static bool seek(byte_stream *stream, int64_t *position, splitscan_error *error) {
    ring_stream *self = (ring_stream *)stream;
    leave_inherited_ring(self);
    if (!self->process && !open_ring(self, error))
        return false;
    self->thread = thread_number();
    self->position = *position = MAX(*position, 0);
    self->requested = *position - *position % (int64_t)alignment(self);
    int result = drain(self);
    return result == 0 || input_fail_read(-result, *position, error);
}

static const ring_read *await_oldest(ring_stream *self, splitscan_error *error) {
    queue_reads(self);
    const ring_read *read = &self->reads[self->oldest % self->depth];
    int result;
    do
        result = exchange(self, !read->done);
    while (result == 0 && !read->done);
    if (result == 0 && (read->result >= 0 || is_transient(read->result)))
        return read;
    input_fail_read(result ? -result : -read->result, self->position, error);
    return NULL;
}

static bool next(byte_stream *stream, byte_window *window, splitscan_error *error) {
    ring_stream *self = (ring_stream *)stream;
    /* Reads may fail when the thread that queued them exits. A child of fork() is another thread too. */
    if (self->thread != thread_number() && !seek(stream, &self->position, error))
        return false;
    while (window->length == 0 && self->position < self->input->length) {
        const ring_read *read = await_oldest(self, error);
        if (!read)
            return false;
        int64_t end = MIN(read->offset + read->result, self->input->length);
        if (read->result >= 0 && end <= self->position)
            return input_fail_short(self->input, self->position, error);
        if (read->result >= 0) {
            window->data = buffer_of(self, self->oldest++) + (self->position - read->offset);
            window->length = (size_t)(end - self->position);
            self->position = end;
        }
        /* After a short or interrupted read the later ones no longer follow on, so the queue starts over. */
        if (read->result != (int)read->length && !seek(stream, &self->position, error))
            return false;
    }
    return true;
}

static void detach(byte_stream *stream) {
    leave_inherited_ring((ring_stream *)stream);
    drain((ring_stream *)stream);
}

static void destroy(byte_stream *stream) {
    ring_stream *self = (ring_stream *)stream;
    if (self->process)
        io_uring_queue_exit(&self->ring);
    /* If the ring broke with reads in flight, leaking their buffers is the only safe course. */
    if (!self->in_flight && self->direct)
        free_huge_pages(self->buffers, self->buffer_size * self->depth);
    else if (!self->in_flight)
        free_pages(self->buffers);
    free(self);
}

static byte_stream *create(const source_settings *settings, bool direct, splitscan_error *error) {
    if (settings->buffer * settings->depth > MAX_RING_BYTES) {
        (void)FAIL(error, ARGUMENT, "the backend's buffer times its depth is past the limit of 1 GiB");
        return NULL;
    }
    ring_stream *self = allocate(1, sizeof *self + settings->depth * sizeof(ring_read), error);
    if (!self)
        return NULL;
    self->stream = (byte_stream){.next = next, .seek = seek, .destroy = destroy};
    self->direct = direct;
    self->depth = settings->depth;
    self->buffer_size = roundup(settings->buffer, alignment(self));
    /* Huge pages make each direct read one segment for the device, and are quick to pin. */
    self->buffers = (direct ? allocate_huge_pages : allocate_pages)(self->buffer_size * self->depth, error);
    if (self->buffers && open_ring(self, error))
        return &self->stream;
    destroy(&self->stream);
    return NULL;
}

static byte_stream *create_cached(const source_settings *settings, splitscan_error *error) {
    return create(settings, false, error);
}

static byte_stream *create_direct(const source_settings *settings, splitscan_error *error) {
    return create(settings, true, error);
}

static bool attach(byte_stream *stream, const byte_input *input, int64_t likely_end, splitscan_error *error) {
    ring_stream *self = (ring_stream *)stream;
    self->input = input;
    self->likely_end = likely_end;
    if (self->direct && fcntl(input->descriptor, F_SETFL, O_DIRECT) != 0)
        return FAIL(error, UNAVAILABLE, "its file system refuses O_DIRECT, which uring-direct needs");
    return true;
}

/* The defaults were tuned on a Zen 3 with a virtual disk. */
const source_type uring_source = {.create = create_cached,
                                  .attach = attach,
                                  .detach = detach,
                                  .defaults = {.buffer = 128 * KIB, .depth = 3}};
const source_type uring_direct_source = {.create = create_direct,
                                         .attach = attach,
                                         .detach = detach,
                                         .defaults = {.buffer = 512 * KIB, .depth = 8}};
