/* The wrappers that put faults into calls of the system. */
#include "faults.h"

#include <errno.h>
#include <fcntl.h>
#include <liburing.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

fault_plan faults;

#define WRAP(function) __typeof__(function) __real_##function, __wrap_##function

WRAP(malloc);
WRAP(calloc);
WRAP(realloc);
WRAP(reallocarray);
WRAP(aligned_alloc);
WRAP(strdup);
WRAP(pread);
WRAP(mmap);
WRAP(fcntl);
WRAP(fopen);
WRAP(statx);
WRAP(fstatfs);
WRAP(pthread_create);
WRAP(io_uring_submit_and_wait);

extern void *(*unwrapped_realloc)(void *, size_t);
void *(*unwrapped_realloc)(void *, size_t) = __real_realloc;

static bool inject(bool wanted, int number) {
    if (wanted) {
        faults.injected++;
        errno = number;
    }
    return wanted;
}

static bool out_of_memory(void) {
    return inject(faults.allocations_left > 0 && --faults.allocations_left == 0, ENOMEM);
}

void *__wrap_malloc(size_t size) {
    return out_of_memory() ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
    return out_of_memory() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *old, size_t size) {
    return out_of_memory() ? NULL : __real_realloc(old, size);
}

void *__wrap_reallocarray(void *old, size_t count, size_t size) {
    return out_of_memory() ? NULL : __real_reallocarray(old, count, size);
}

void *__wrap_aligned_alloc(size_t alignment, size_t size) {
    return out_of_memory() ? NULL : __real_aligned_alloc(alignment, size);
}

char *__wrap_strdup(const char *text) {
    return out_of_memory() ? NULL : __real_strdup(text);
}

void *__wrap_mmap(void *address, size_t length, int protection, int flags, int descriptor, off_t offset) {
    bool fails = descriptor < 0 ? out_of_memory() : inject(faults.no_mmap, ENODEV);
    return fails ? MAP_FAILED : __real_mmap(address, length, protection, flags, descriptor, offset);
}

int __wrap_fcntl(int descriptor, int command, ...) {
    va_list arguments;
    va_start(arguments, command);
    int argument = va_arg(arguments, int);
    va_end(arguments);
    return inject(faults.no_direct && command == F_SETFL, EINVAL)
               ? -1
               : __real_fcntl(descriptor, command, argument);
}

FILE *__wrap_fopen(const char *path, const char *mode) {
    return __real_fopen(faults.own_groups && strstr(path, "cgroup") ? path + 1 : path, mode);
}

int __wrap_statx(int directory, const char *path, int flags, unsigned mask, struct statx *status) {
    int result = __real_statx(directory, path, flags, mask, status);
    status->stx_ino += faults.inode_shift;
    status->stx_btime.tv_sec += faults.birth_shift;
    return result;
}

int __wrap_fstatfs(int descriptor, struct statfs *system) {
    int result = __real_fstatfs(descriptor, system);
    system->f_type = faults.file_system ? faults.file_system : system->f_type;
    return result;
}

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument) {
    return inject(faults.no_threads, EAGAIN) ? EAGAIN
                                             : __real_pthread_create(thread, attributes, run, argument);
}

/* 0, or the error that this read should give. */
static int read_fault(int64_t offset) {
    static atomic_uint turn;
    if (inject(faults.bad_offset && offset >= faults.bad_offset, EIO))
        return EIO;
    unsigned now = turn++ % 7;
    return inject(faults.interruptions && now < 2, now ? EINTR : EAGAIN) ? errno : 0;
}

static size_t shortened(size_t size, int64_t offset, bool direct) {
    size_t most = direct ? 4096 : 1 + (size_t)offset % 3;
    return inject(faults.short_reads && size > most, 0) ? most : size;
}

ssize_t __wrap_pread(int descriptor, void *buffer, size_t size, off_t offset) {
    bool direct = __real_fcntl(descriptor, F_GETFL) & O_DIRECT;
    return read_fault(offset) ? -1
                              : __real_pread(descriptor, buffer, shortened(size, offset, direct), offset);
}

/* Each read really runs; then its completion is changed. */
int __wrap_io_uring_submit_and_wait(struct io_uring *ring, unsigned wait_for) {
    if (!faults.short_reads && !faults.interruptions && !faults.reversed && !faults.bad_offset)
        return __real_io_uring_submit_and_wait(ring, wait_for);
    struct io_uring_sqe queued[256];
    unsigned count = 0;
    for (unsigned i = ring->sq.sqe_head; i != ring->sq.sqe_tail; i++) {
        struct io_uring_sqe *entry = &ring->sq.sqes[i & *ring->sq.kring_mask];
        bool direct = __real_fcntl(entry->fd, F_GETFL) & O_DIRECT;
        entry->len = (unsigned)shortened(entry->len, (int64_t)entry->off, direct);
        queued[count++] = *entry;
    }
    int result = __real_io_uring_submit_and_wait(ring, count);
    struct io_uring_cqe *done[256];
    unsigned ready = io_uring_peek_batch_cqe(ring, done, count);
    for (unsigned i = 0; i < ready * count; i++) {
        int number = done[i / count]->user_data == queued[i % count].user_data
                         ? read_fault((int64_t)queued[i % count].off)
                         : 0;
        if (number)
            done[i / count]->res = -number;
    }
    for (unsigned i = 0; inject(faults.reversed && i < ready / 2, 0); i++) {
        struct io_uring_cqe first = *done[i];
        *done[i] = *done[ready - 1 - i];
        *done[ready - 1 - i] = first;
    }
    return result;
}
