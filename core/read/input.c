/* Opening and reading inputs. */
#include "input.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <string.h>
#include <sys/vfs.h>
#include <unistd.h>

#define STOP_CHECK_MILLISECONDS 50

bool input_open_with(byte_input *input, const char *path, int flags, splitscan_error *error) {
    int descriptor = is_standard_input(path)
                         ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                         : (int)TEMP_FAILURE_RETRY(open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | flags));
    if (descriptor < 0)
        return FAIL_ERRNO(error, errno, "cannot open");
    *input = (byte_input){
        .kind = INPUT_STREAM, .length = UNBOUNDED, .descriptor = descriptor, .at_open.kind = FILE_PIPE};
    int failure = is_standard_input(path) ? 0 : descriptor_examine(descriptor, &input->at_open);
    if (failure || input->at_open.kind == FILE_DIRECTORY)
        return FAIL_ERRNO(error, failure ? failure : EISDIR, "cannot open");
    if (input->at_open.kind == FILE_REGULAR) {
        input->kind = INPUT_FILE;
        input->length = input->at_open.length;
    }
    return true;
}

bool input_open(byte_input *input, const char *path, splitscan_error *error) {
    return input_open_with(input, path, 0, error);
}

void input_close(byte_input *input) {
    if ((input->kind == INPUT_FILE || input->kind == INPUT_STREAM) && !input->is_borrowed)
        close(input->descriptor);
    input->kind = INPUT_CLOSED;
}

static bool becomes_readable(const byte_input *input, int milliseconds) {
    return TEMP_FAILURE_RETRY(
               poll(&(struct pollfd){.fd = input->descriptor, .events = POLLIN}, 1, milliseconds)) != 0;
}

bool input_is_ready(const byte_input *input) {
    return input->kind != INPUT_STREAM || becomes_readable(input, 0);
}

static bool wait_unless_stopped(const byte_input *input) {
    const job_thread *thread = input->thread;
    int patience = thread->budget || thread->is_cancelled ? STOP_CHECK_MILLISECONDS : -1;
    while (!thread->must_stop && !thread_is_cancelled(thread))
        if (becomes_readable(input, patience))
            return true;
    return false;
}

static int64_t read_once(const byte_input *input, int64_t offset, uint8_t *target, size_t size) {
    if (input->kind == INPUT_CALLBACK)
        return input->callback.read(input->callback.context, target, size, (uint64_t)offset);
    if (input->kind == INPUT_MEMORY) {
        memcpy(target, input->memory + offset, size);
        return (int64_t)size;
    }
    for (;;) {
        if (input->kind == INPUT_STREAM && !wait_unless_stopped(input))
            return -ECANCELED;
        ssize_t got = input->kind == INPUT_FILE ? pread(input->descriptor, target, size, offset)
                                                : read(input->descriptor, target, size);
        if (got >= 0)
            return got;
        if (errno != EAGAIN && errno != EINTR)
            return -errno;
    }
}

/* As read_once(), also where a source has set O_DIRECT on the file, which wants whole aligned pages. */
static int64_t read_unaligned(const byte_input *input, int64_t offset, uint8_t *target, size_t size) {
    int64_t got = read_once(input, offset, target, size);
    if (got != -EINVAL || input->kind != INPUT_FILE)
        return got;
    _Alignas(PAGE_ALIGNMENT) uint8_t pages[8 * PAGE_ALIGNMENT];
    size_t before = (size_t)offset % PAGE_ALIGNMENT;
    got = read_once(input, offset - (int64_t)before, pages,
                    MIN(roundup(before + size, PAGE_ALIGNMENT), sizeof pages));
    if (got <= (int64_t)before)
        return MIN(got, 0);
    size = MIN(size, (size_t)got - before);
    memcpy(target, pages + before, size);
    return (int64_t)size;
}

bool input_read(const byte_input *input, int64_t offset, uint8_t *target, size_t size, size_t *got,
                splitscan_error *error) {
    *got = 0;
    if (offset >= input->length)
        return true;
    size = MIN(size, (size_t)(input->length - offset));
    int64_t result = read_unaligned(input, offset, target, size);
    if (result == -ECANCELED && input->kind == INPUT_STREAM)
        return FAIL_CANCELLED(error);
    if (result < 0)
        return input_fail_read((int)-MAX(result, -INT32_MAX), offset, error);
    if ((size_t)result > size)
        return FAIL(error, ARGUMENT, "the callback returned %" PRId64 " bytes for a buffer of %zu", result,
                    size);
    if (result == 0 && input->length != UNBOUNDED)
        return input_fail_short(input, offset, error);
    *got = (size_t)result;
    return true;
}

bool input_peek(const byte_input *input, int64_t offset, uint8_t *target, size_t size,
                splitscan_error *error) {
    for (size_t done = 0; done < size;) {
        int64_t at = offset + (int64_t)done;
        int64_t got = read_unaligned(input, at, target + done, size - done);
        if (got <= 0)
            return got ? input_fail_read((int)-got, at, error) : input_fail_short(input, at, error);
        done += (size_t)got;
    }
    return true;
}

bool input_fail_short(const byte_input *input, int64_t offset, splitscan_error *error) {
    return FAIL(error, CHANGED, "the file was truncated: no data at offset %" PRId64 " of %" PRId64, offset,
                input->length);
}

bool input_fail_read(int number, int64_t offset, splitscan_error *error) {
    return FAIL_ERRNO(error, number, "cannot read at offset %" PRId64, offset);
}

long input_file_system(const byte_input *input) {
    struct statfs system;
    return fstatfs(input->descriptor, &system) == 0 ? system.f_type : 0;
}
