/* Preloaded, this makes the read source deliver a wrong byte, from the call that $GARBLE_FROM numbers. With
 * $GARBLE_BYTE unset it changes one letter, which only a comparison of values can notice. */
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

ssize_t pread(int descriptor, void *buffer, size_t size, off_t offset) {
    static long calls;
    ssize_t got = syscall(SYS_pread64, descriptor, buffer, size, offset);
    const char *from = getenv("GARBLE_FROM");
    const char *byte = getenv("GARBLE_BYTE");
    if (got > 8 && from && ++calls >= strtol(from, NULL, 10))
        ((char *)buffer)[5] = *(byte ? byte : "?");
    return got;
}
