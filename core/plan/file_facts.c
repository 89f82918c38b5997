/* Examining files with statx(). */
#include "file_facts.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

static int64_t nanoseconds(struct statx_timestamp time) {
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + time.tv_nsec);
}

/* Files under /sys claim one page, whatever they hold. Their file system has no storage at all. */
static bool has_made_up_size(int descriptor, const char *path, const struct statx *status) {
    struct statfs system;
    return status->stx_blocks == 0 && status->stx_size == (uint64_t)getpagesize() &&
           (*path ? statfs(path, &system) : fstatfs(descriptor, &system)) == 0 && system.f_blocks == 0;
}

static int examine_at(int descriptor, const char *path, int flags, file_facts *facts) {
    struct statx status = {0};
    if (statx(descriptor, path, flags,
              STATX_TYPE | STATX_SIZE | STATX_BLOCKS | STATX_INO | STATX_BTIME | STATX_MTIME | STATX_CTIME,
              &status) != 0)
        return errno;
    *facts = (file_facts){.kind = S_ISDIR(status.stx_mode)   ? FILE_DIRECTORY
                                  : S_ISREG(status.stx_mode) ? FILE_UNSIZED
                                                             : FILE_PIPE};
    facts->identity.device = (uint64_t)status.stx_dev_major << 32 | status.stx_dev_minor;
    facts->identity.inode = status.stx_ino;
    facts->identity.birth = status.stx_mask & STATX_BTIME ? nanoseconds(status.stx_btime) : 0;
    facts->modified = nanoseconds(status.stx_mtime);
    facts->changed = nanoseconds(status.stx_ctime);
    facts->stored_size = (int64_t)status.stx_blocks * S_BLKSIZE;
    if (S_ISREG(status.stx_mode) && status.stx_size > 0 && !has_made_up_size(descriptor, path, &status)) {
        facts->kind = FILE_REGULAR;
        facts->length = (int64_t)status.stx_size;
    }
    return 0;
}

int file_examine(const char *path, file_facts *facts) {
    return examine_at(AT_FDCWD, path, 0, facts);
}

int descriptor_examine(int descriptor, file_facts *facts) {
    return examine_at(descriptor, "", AT_EMPTY_PATH, facts);
}

bool same_file(const file_identity *a, const file_identity *b) {
    return a->device == b->device && a->inode == b->inode && a->birth == b->birth;
}

bool is_truly_empty(const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    struct statfs system;
    if (descriptor < 0)
        return statfs(path, &system) == 0 && system.f_blocks > 0;
    char byte;
    file_facts now = {.kind = FILE_UNSIZED};
    /* Or it has been written to since. */
    bool is_empty = read(descriptor, &byte, 1) == 0 ||
                    (descriptor_examine(descriptor, &now) == 0 && now.kind == FILE_REGULAR);
    close(descriptor);
    return is_empty;
}

bool is_standard_input(const char *path) {
    return strcmp(path, "-") == 0;
}

bool is_dangling_link(const char *path, int failure) {
    struct stat link;
    return failure == ENOENT && lstat(path, &link) == 0;
}
