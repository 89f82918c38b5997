/* Preloaded, this makes the read source deliver a wrong byte, from the large read that $GARBLE_FROM numbers.
 * With $GARBLE_BYTE unset it changes one letter, which only a comparison of values can notice.
 * $AT_FIRST_PREAD is a command to run before the first read, such as one that changes the file.
 * $AT_FIRST_MAPPING runs once a file has been mapped. */
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define LARGE_READ 65536

static void run_command_once(const char *variable) {
    static int done;
    const char *command = getenv(variable);
    if (done || !command)
        return;
    done = 1;
    unsetenv("LD_PRELOAD");
    if (system(command) != 0)
        abort();
}

ssize_t pread(int descriptor, void *buffer, size_t size, off_t offset) {
    static long large_reads;
    run_command_once("AT_FIRST_PREAD");
    ssize_t got = syscall(SYS_pread64, descriptor, buffer, size, offset);
    const char *from = getenv("GARBLE_FROM");
    const char *byte = getenv("GARBLE_BYTE");
    if (!from || got < LARGE_READ)
        return got;
    large_reads++;
    if (large_reads >= strtol(from, NULL, 10))
        ((char *)buffer)[5] = *(byte ? byte : "?");
    return got;
}

void *mmap(void *place, size_t length, int protection, int flags, int descriptor, off_t offset) {
    void *mapping = mmap64(place, length, protection, flags, descriptor, offset);
    if (descriptor >= 0)
        run_command_once("AT_FIRST_MAPPING");
    return mapping;
}
