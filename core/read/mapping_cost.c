/* A page fault maps the 64 KiB around it, or a whole folio if that is larger. A mapping beats read() only in
 * the second case. So this asks for 64 KiB and one page more, and counts the faults that it takes:
 *
 *     pages or folios of                 4 KiB   64 KiB   128 KiB   2 MiB
 *     faults                               2        2        1        1
 *     speed of mapping over read()'s      0.8      1.0      1.3      1.9      (16 MiB of a log, on a Zen 3)
 *
 * A count, unlike a timing, is the same on a busy machine. A file that is not cached is never worth mapping:
 * faults read it at half the rate of read(), and leave it in small pages. */
#include "mapping_cost.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/uio.h>

#ifndef MADV_POPULATE_READ
#define MADV_POPULATE_READ 22 /* from Linux 5.14. Earlier kernels refuse it, and have no large folios */
#endif

#define FAULT_AROUND ((int64_t)(64 * KIB))
/* Below this, setting up and tearing down a mapping costs more than read() spends on copying. Tuned on a
 * Zen 3 with ext4 and large folios. */
#define SMALLEST_MAPPING ((int64_t)(1280 * KIB))
/* A look at small pages takes about a hundredth of the time that reading this much does, on a Zen 3. */
#define BYTES_PER_LOOK ((int64_t)(48 * MIB))
#define BYTES_PER_PLACE ((int64_t)(16 * MIB))
#define FEWEST_PLACES 3
#define MOST_PLACES 7

/* The latest range that was too costly to map. It is the thread's, since many programs open a reader for each
 * file. */
static _Thread_local struct {
    uint64_t device;
    int64_t bytes_left; /* of that device, to be read without another look */
} latest;

bool may_be_cheap_to_map(const byte_input *input, int64_t start, int64_t end) {
    int64_t length = MAX(end - start, 0);
    if (latest.device == input->at_open.identity.device && length < MIN(latest.bytes_left, BYTES_PER_PLACE)) {
        latest.bytes_left -= length;
        return false;
    }
    return length >= SMALLEST_MAPPING;
}

static struct rusage thread_usage(void) {
    struct rusage usage = {0};
    getrusage(RUSAGE_THREAD, &usage);
    return usage;
}

/* Unlike a load, this cannot raise SIGBUS. */
static bool map_pages(const uint8_t *start, size_t length) {
    return madvise((void *)start, length, MADV_POPULATE_READ) == 0;
}

static bool is_page_cached(const byte_input *input, const uint8_t *mapping, int64_t offset) {
    char byte;
    ssize_t got = preadv2(input->descriptor, &(struct iovec){&byte, 1}, 1, offset, RWF_NOWAIT);
    if (got >= 0 || errno == EAGAIN)
        return got >= 0;
    /* Overlayfs and FUSE do not tell, but a fault does. With this advice it reads no more than its page. */
    madvise((void *)mapping, (size_t)input->length, MADV_RANDOM);
    long major_faults = thread_usage().ru_majflt;
    bool is_cached = map_pages(mapping + offset, 1) && thread_usage().ru_majflt == major_faults;
    madvise((void *)mapping, (size_t)input->length, MADV_NORMAL);
    return is_cached;
}

static int64_t place_before(int64_t offset) {
    return offset - offset % (2 * FAULT_AROUND);
}

/* Asking leaves a small page in the cache. So it asks where has_large_folios() does not look, which would
 * otherwise take that page for typical from then on. */
bool is_range_cached(const byte_input *input, const uint8_t *mapping, int64_t start, int64_t end) {
    return is_page_cached(input, mapping, place_before(end - (end - start) / 4));
}

static bool is_in_large_folio(const uint8_t *place) {
    struct rusage before = thread_usage();
    bool mapped = map_pages(place, FAULT_AROUND + 1);
    struct rusage after = thread_usage();
    /* There may be none, if the folio reaches to a page that was asked for before. */
    return mapped && after.ru_minflt - before.ru_minflt <= 1 && after.ru_majflt == before.ru_majflt;
}

/* One file may have folios of many sizes, so the majority of an odd number of places decides, from the middle
 * on. A short range is mapped on one place's word, but not refused: that would hold for the next ranges too.
 */
static bool has_large_folios(const uint8_t *mapping, int64_t start, int64_t end) {
    int64_t places = MIN(MAX((end - start) / BYTES_PER_PLACE | 1, FEWEST_PLACES), MOST_PLACES);
    int64_t large = 0;
    for (int64_t tried = 0; MAX(large, tried - large) <= places / 2; tried++) {
        int64_t place = (places / 2 + tried) % places;
        large +=
            is_in_large_folio(mapping + place_before(start + (end - start) / (2 * places) * (2 * place + 1)));
        if (large > tried && end - start < BYTES_PER_PLACE)
            return true;
    }
    return large > places / 2;
}

bool is_cheap_to_map(const byte_input *input, const uint8_t *mapping, int64_t start, int64_t end) {
    bool is_cheap = is_range_cached(input, mapping, start, end) && has_large_folios(mapping, start, end);
    latest.device = input->at_open.identity.device;
    latest.bytes_left = is_cheap ? 0 : BYTES_PER_LOOK;
    return is_cheap;
}
