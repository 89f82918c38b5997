/* Looks into the page cache with mincore(), and evicts with posix_fadvise(). */
#include "measure/page_cache.h"

#include "common/messages.h"
#include "system/files.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define EVICTION_TRIES 20
#define COLD_ENOUGH 0.001

/* For other files, mincore() says that every page is resident. */
static bool kernel_tells(const char *path) {
    struct stat status;
    return eaccess(path, W_OK) == 0 || geteuid() == 0 ||
           (stat(path, &status) == 0 && status.st_uid == geteuid());
}

double resident_share(const workload *work) {
    size_t page = (size_t)getpagesize();
    size_t pages = 0;
    size_t resident = 0;
    for (const file_extent *extent = work->extents; extent < work->extents + work->extent_count; extent++) {
        if (!kernel_tells(extent->path))
            return -1;
        size_t end = extent->start + extent_bytes(extent);
        const char *text = map_file(extent->path, end);
        unsigned char flags[16 * KIB];
        for (size_t at = extent->start / page * page; at < end; at += sizeof flags * page) {
            size_t length = MIN(end - at, sizeof flags * page);
            if (mincore((void *)(text + at), length, flags) != 0)
                die(STATUS_FAILURE, "%s: cannot see what the page cache holds: %m", extent->path);
            for (size_t i = 0; i < howmany(length, page); i++, pages++)
                resident += flags[i] & 1;
        }
        unmap_file(text, end);
    }
    return (double)resident / (double)MAX(pages, 1);
}

void evict(const workload *work) {
    double share = 0;
    /* Pages that read-ahead is still filling cannot be dropped, so it may take a moment. */
    for (int tries = 0; tries < EVICTION_TRIES; tries++) {
        for (size_t i = 0; i < work->extent_count; i++) {
            int descriptor = open_or_die(work->extents[i].path, O_RDONLY);
            if (tries > 0)
                fdatasync(descriptor);
            posix_fadvise(descriptor, 0, 0, POSIX_FADV_DONTNEED);
            close(descriptor);
        }
        share = resident_share(work);
        if (share < 0)
            die(STATUS_FAILURE,
                "%s: cannot confirm a cold cache: the kernel tells that only of files that you own "
                "or may write",
                work->name);
        if (share <= COLD_ENOUGH)
            return;
        usleep(10000);
    }
    die(STATUS_FAILURE,
        "%s: cannot run cold: %.1f%% stays in memory (is it on tmpfs, or mapped by another program?)",
        work->name, 100 * share);
}
