/* open() and mmap(), with messages. */
#include "system/files.h"

#include "common/messages.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int open_or_die(const char *path, int flags) {
    int descriptor = open(path, flags | O_CLOEXEC);
    if (descriptor < 0)
        die(STATUS_FAILURE, "%s: cannot open: %s", path, strerror(errno));
    return descriptor;
}

const char *map_file(const char *path, size_t size) {
    int descriptor = open_or_die(path, O_RDONLY);
    const char *text = mmap(NULL, size, PROT_READ, MAP_SHARED, descriptor, 0);
    if (text == MAP_FAILED)
        die(STATUS_FAILURE, "%s: cannot map: %s", path, strerror(errno));
    close(descriptor);
    return text;
}

void unmap_file(const char *text, size_t size) {
    munmap((void *)text, size);
}
