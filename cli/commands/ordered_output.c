/* Taking turns, and writing only bytes that are confirmed. */
#include "ordered_output.h"

#include "common/memory.h"
#include "common/messages.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

/* On a Zen 3, memcpy() is many times slower if the target lies up to 32 bytes after the source, modulo a
 * page. Batches start just before a page, so the buffer starts half-way into one. */
#define BUFFER_ALIGNMENT (4 * KIB)
#define BUFFER_SHIFT (BUFFER_ALIGNMENT / 2)

void output_enter_file(ordered_output *out, const char *path, char terminator) {
    if (!out->bytes)
        out->bytes =
            (char *)checked(aligned_alloc(BUFFER_ALIGNMENT, OUTPUT_SIZE + BUFFER_ALIGNMENT)) + BUFFER_SHIFT;
    if (path != out->path)
        out->confirmed = out->used;
    out->path = path;
    out->terminator = terminator;
}

static void write_all(const char *bytes, size_t length) {
    for (size_t done = 0; done < length;) {
        ssize_t written = write(STDOUT_FILENO, bytes + done, length - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = STDOUT_FILENO, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            die_writing(errno);
    }
}

bool output_take_turn(splitscan_worker *worker) {
    ordered_output *out = worker->state;
    out->has_turn = out->has_turn || splitscan_wait_turn(worker);
    return out->has_turn;
}

/* Bytes from a file that has changed may be zeros, so they are dropped. */
bool output_flush(splitscan_worker *worker) {
    ordered_output *out = worker->state;
    if (!out->used)
        return true;
    if (!output_take_turn(worker))
        return false;
    size_t length = splitscan_confirm(worker) ? out->used : out->confirmed;
    write_all(out->bytes, length);
    /* Or the next file's first record would be joined to that part. */
    if (length == 0 && out->wrote_part)
        write_all(&out->terminator, 1);
    out->wrote_part = length > 0 && out->bytes[length - 1] != out->terminator;
    out->used = out->confirmed = 0;
    return true;
}

bool output_end_task(splitscan_worker *worker) {
    bool flushed = output_flush(worker);
    ((ordered_output *)worker->state)->has_turn = false;
    return flushed;
}

void output_free(splitscan_worker *worker) {
    char *bytes = ((ordered_output *)worker->state)->bytes;
    if (bytes)
        free(bytes - BUFFER_SHIFT);
}
