/* Looks into the page cache with mincore(), and evicts with posix_fadvise(). */
#include "measure/page_cache.h"

#include "common/messages.h"
#include "system/files.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

#define EVICTION_TRIES 20
#define COLD_ENOUGH 0.001
#define FAULT_AROUND (64 * KIB)
#ifndef MADV_POPULATE_READ
#define MADV_POPULATE_READ 22 /* from Linux 5.14. Earlier kernels refuse it, and have no large folios */
#endif

/* For other files, mincore() says that every page is resident. A file that is gone has no pages. */
static bool kernel_tells(const char *path) {
    struct stat status;
    return eaccess(path, W_OK) == 0 || geteuid() == 0 || stat(path, &status) != 0 ||
           status.st_uid == geteuid();
}

typedef struct {
    size_t pages;
    size_t resident;
} page_count;

static void count_range(page_count *count, const char *path, const char *text, byte_range range) {
    size_t page = (size_t)getpagesize();
    unsigned char flags[16 * KIB];
    for (size_t at = range.start; at < range.end; at += sizeof flags * page) {
        size_t length = MIN(range.end - at, sizeof flags * page);
        if (mincore((void *)(text + at), length, flags) != 0)
            die(STATUS_FAILURE, "%s: cannot see what the page cache holds: %m", path);
        count->pages += howmany(length, page);
        for (size_t i = 0; i < howmany(length, page); i++)
            count->resident += flags[i] & 1;
    }
}

/* Holes are not counted, since they are read from no device. The mapping is never touched, so it does not
 * matter if the file has been cut. */
static void count_extent(page_count *count, const file_extent *extent) {
    size_t page = (size_t)getpagesize();
    size_t end = extent->start + extent->length;
    int descriptor = open(extent->path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return;
    char *text = mmap(NULL, end, PROT_READ, MAP_SHARED, descriptor, 0);
    if (text != MAP_FAILED) {
        for (byte_range data = next_data(descriptor, extent->start / page * page, end); data.start < data.end;
             data = next_data(descriptor, data.end, end))
            count_range(count, extent->path, text, data);
        munmap(text, end);
    }
    close(descriptor);
}

double resident_share(const workload *work) {
    page_count count = {0};
    for (size_t i = 0; i < work->extent_count; i++) {
        if (!kernel_tells(work->extents[i].path))
            return -1;
        count_extent(&count, &work->extents[i]);
    }
    return count.pages ? (double)count.resident / (double)count.pages : -1;
}

static long faults_so_far(void) {
    struct rusage used;
    getrusage(RUSAGE_THREAD, &used);
    return used.ru_minflt + used.ru_majflt;
}

/* Only root may ask for the size of a folio, but anyone can count page faults. One maps 64 KiB of small
 * pages, or a whole folio if that is larger. Unlike a load, madvise() raises no SIGBUS if the file has been
 * cut. */
static const char *kind_by_faults(char *mapping, size_t places) {
    long before = faults_so_far();
    for (size_t i = 0; i < places; i++)
        if (madvise(mapping + i * FAULT_AROUND, 1, MADV_POPULATE_READ) != 0)
            return errno == EINVAL ? "small" : NULL;
    double share = (double)(faults_so_far() - before) / (double)places;
    if (share == 0)
        return NULL;
    return share > 0.8 ? "small" : share < 0.2 ? "large" : "mixed";
}

const char *page_kind(const workload *work) {
    const file_extent *file = &work->extents[0];
    int descriptor = open(file->path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    /* It stops at the first hole, which tmpfs would fill. */
    byte_range data = next_data(descriptor, 0, MIN(file->length, 1024 * MIB));
    size_t length = data.start == 0 ? data.end : 0;
    /* The kernel aligns a mapping of this size, so that no folio spans two page tables. */
    size_t mapped = MAX(length, 4 * MIB);
    char *mapping =
        length < 16 * FAULT_AROUND ? MAP_FAILED : mmap(NULL, mapped, PROT_READ, MAP_SHARED, descriptor, 0);
    close(descriptor);
    if (mapping == MAP_FAILED)
        return NULL;
    const char *kind = kind_by_faults(mapping, length / FAULT_AROUND);
    munmap(mapping, mapped);
    return kind;
}

static bool lives_in_memory(const char *path) {
    struct statfs system;
    return statfs(path, &system) == 0 && (system.f_type == TMPFS_MAGIC || system.f_type == RAMFS_MAGIC);
}

/* A text to free, or NULL. */
static char *why_never_cold(const workload *work) {
    for (size_t i = 0; i < work->extent_count; i++) {
        const char *path = work->extents[i].path;
        if (lives_in_memory(path))
            return format_text(
                "%s: cannot run cold, as its file system is in memory: put the data on a disk, or use --cache warm",
                path);
        if (!kernel_tells(path))
            return format_text(
                "%s: cannot run cold, as the kernel tells what is cached only of files that you own or may write: "
                "use a copy of your own, or --cache warm",
                path);
    }
    return NULL;
}

static void drop_pages(const char *path, bool writes_back) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return;
    if (writes_back)
        fdatasync(descriptor);
    posix_fadvise(descriptor, 0, 0, POSIX_FADV_DONTNEED);
    close(descriptor);
}

char *try_evict(const workload *work) {
    char *problem = why_never_cold(work);
    if (problem)
        return problem;
    double share = 0;
    /* Pages that read-ahead is still filling cannot be dropped, so it may take a moment. */
    for (int tries = 0; tries < EVICTION_TRIES; tries++) {
        for (size_t i = 0; i < work->extent_count; i++)
            drop_pages(work->extents[i].path, tries > 0);
        share = resident_share(work);
        if (share <= COLD_ENOUGH)
            return NULL;
        usleep(10000);
    }
    return format_text(
        "%s: cannot run cold: %.1f%% stays in memory (is another program using it?): use a copy, or --cache warm",
        work->name, 100 * share);
}

static void die_of(const char *problem) {
    if (problem)
        die(STATUS_FAILURE, "%s", problem);
}

void check_can_evict(const workload *work) {
    die_of(why_never_cold(work));
}

void evict(const workload *work) {
    die_of(try_evict(work));
}
