#include "read/input.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

static bool fail_truncated(int64_t now, int64_t expected, splitscan_error *error) {
    return FAIL(error, CHANGED, "the file was truncated: it has %" PRId64 " bytes, not %" PRId64, now,
                expected);
}

static bool hold_to_plan(file_facts *found, const file_facts *planned, splitscan_error *error) {
    if (planned->kind == FILE_REGULAR && !same_file(&found->identity, &planned->identity))
        return FAIL(error, CHANGED, "the file was replaced after its splits were planned");
    if (found->length < planned->length)
        return fail_truncated(found->length, planned->length, error);
    found->length = planned->length;
    found->kind = is_read_to_end(planned) ? FILE_UNSIZED : FILE_REGULAR;
    return true;
}

static bool open_descriptor(byte_input *input, const char *path, int flags, splitscan_error *error) {
    int descriptor = is_standard_input(path) ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                             : (int)TEMP_FAILURE_RETRY(open(path, flags));
    if (descriptor < 0)
        return FAIL_ERRNO(error, errno, "cannot open");
    *input = (byte_input){.kind = INPUT_STREAM, .length = UNBOUNDED, .descriptor = descriptor};
    return true;
}

bool input_open(byte_input *input, const char *path, const file_facts *planned, splitscan_error *error) {
    if (!open_descriptor(input, path, O_RDONLY | O_CLOEXEC | O_NOCTTY, error))
        return false;
    if (is_standard_input(path))
        return true;
    file_facts found = {0};
    int failure = descriptor_examine(input->descriptor, &found);
    if (failure || found.kind == FILE_DIRECTORY)
        return FAIL_ERRNO(error, failure ? failure : EISDIR, "cannot open");
    if (planned && !hold_to_plan(&found, planned, error))
        return false;
    if (found.kind == FILE_REGULAR) {
        input->kind = INPUT_FILE;
        input->length = found.length;
        input->identity = found.identity;
    }
    return true;
}

void input_close(byte_input *input) {
    if (input->kind == INPUT_FILE || input->kind == INPUT_STREAM)
        close(input->descriptor);
    input->kind = INPUT_CLOSED;
}

static int64_t read_once(const byte_input *input, int64_t offset, uint8_t *target, size_t size) {
    if (input->kind == INPUT_CALLBACK)
        return input->callback.read(input->callback.context, target, size, (uint64_t)offset);
    if (input->kind == INPUT_MEMORY) {
        memcpy(target, input->memory + offset, size);
        return (int64_t)size;
    }
    for (;;) {
        ssize_t got = input->kind == INPUT_FILE ? pread(input->descriptor, target, size, offset)
                                                : read(input->descriptor, target, size);
        if (got >= 0)
            return got;
        if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = input->descriptor, .events = POLLIN}, 1, -1);
        else if (errno != EINTR)
            return -errno;
    }
}

bool input_read(const byte_input *input, int64_t offset, uint8_t *target, size_t size, size_t *got,
                splitscan_error *error) {
    *got = 0;
    if (offset >= input->length)
        return true;
    size = MIN(size, (size_t)(input->length - offset));
    int64_t result = read_once(input, offset, target, size);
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

bool input_fail_short(const byte_input *input, int64_t offset, splitscan_error *error) {
    return FAIL(error, CHANGED, "the file was truncated: no data at offset %" PRId64 " of %" PRId64, offset,
                input->length);
}

bool input_fail_read(int number, int64_t offset, splitscan_error *error) {
    return FAIL_ERRNO(error, number, "cannot read at offset %" PRId64, offset);
}

bool input_is_cached(const byte_input *input, int64_t offset) {
    char byte;
    return preadv2(input->descriptor, &(struct iovec){&byte, 1}, 1, offset, RWF_NOWAIT) >= 0 ||
           errno != EAGAIN;
}

bool input_check_length(const byte_input *input, splitscan_error *error) {
    struct stat status;
    if (fstat(input->descriptor, &status) != 0)
        return FAIL_ERRNO(error, errno, "cannot check the length");
    return status.st_size >= input->length || fail_truncated(status.st_size, input->length, error);
}
