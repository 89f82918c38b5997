/* open() and mmap(), safe on files that are sparse or get cut. */
#include "system/files.h"

#include "common/messages.h"
#include "support/sizes.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

int open_or_die(const char *path, int flags) {
    int descriptor = open(path, flags | O_CLOEXEC);
    if (descriptor < 0)
        die(STATUS_FAILURE, "%s: cannot open: %s", path, strerror(errno));
    return descriptor;
}

bool file_has_grown(const char *path, size_t size) {
    struct stat status;
    int failure = stat(path, &status);
    return !failure && (size_t)status.st_size > size;
}

static struct stat status_of(int descriptor) {
    struct stat status = {0};
    fstat(descriptor, &status);
    return status;
}

byte_range next_data(int descriptor, size_t from, size_t size) {
    /* Looking for a hole walks the whole of a file that has none. */
    struct stat status = status_of(descriptor);
    if (from >= size || status.st_blocks * S_BLKSIZE >= status.st_size)
        return (byte_range){MIN(from, size), size};
    off_t start = lseek(descriptor, (off_t)from, SEEK_DATA);
    if (start < 0)
        return (byte_range){errno == ENXIO ? size : from, size};
    size_t page = (size_t)getpagesize();
    size_t end = MIN((size_t)lseek(descriptor, start, SEEK_HOLE), size);
    return (byte_range){MIN((size_t)start / page * page, size), MIN(roundup(end, page), size)};
}

static struct {
    const char *path;
    struct sigaction previous;
} mapped;

static noreturn void die_of_cut(const char *path) {
    die(STATUS_FAILURE, "%s: the file was truncated while it was measured: use a copy", path);
}

/* The fault comes from a loop over the text, which holds no lock that die() could need. */
static void on_bus_error(int number) {
    (void)number;
    die_of_cut(mapped.path);
}

static char *map_or_die(const char *path, char *place, size_t length, int flags, int descriptor,
                        size_t offset) {
    char *text = mmap(place, length, PROT_READ, flags, descriptor, (off_t)offset);
    if (text == MAP_FAILED)
        die(STATUS_FAILURE, "%s: cannot map: %m", path);
    return text;
}

/* On tmpfs, touching a mapped hole fills it for good. So the data is laid over a mapping of zeros. */
static char *map_around_holes(const char *path, int descriptor, size_t size) {
    byte_range data = next_data(descriptor, 0, size);
    if (data.start == 0 && data.end == size)
        return map_or_die(path, NULL, size, MAP_SHARED, descriptor, 0);
    char *text = map_or_die(path, NULL, size, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (; data.start < data.end; data = next_data(descriptor, data.end, size))
        map_or_die(path, text + data.start, data.end - data.start, MAP_SHARED | MAP_FIXED, descriptor,
                   data.start);
    return text;
}

const char *map_file(const char *path, size_t size) {
    int descriptor = open_or_die(path, O_RDONLY);
    if ((size_t)status_of(descriptor).st_size < size)
        die_of_cut(path);
    const char *text = map_around_holes(path, descriptor, size);
    close(descriptor);
    mapped.path = path;
    sigaction(SIGBUS, &(struct sigaction){.sa_handler = on_bus_error}, &mapped.previous);
    return text;
}

void unmap_file(const char *text, size_t size) {
    sigaction(SIGBUS, &mapped.previous, NULL);
    munmap((void *)text, size);
}
