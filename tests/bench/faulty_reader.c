/* A reader for splitscan-bench that obeys every rule, but for the one fault that its argument names. */
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// clang-format off
#define FAULTS(X) \
    X(none) X(keeps_lf) X(keeps_cr) X(cr_lf_is_two) X(ignores_lone_cr) X(drops_empty) X(drops_last) \
    X(refuses_empty_file) X(trims) X(ends_at_u2028) X(keeps_bom) X(drops_every_bom) X(stops_at_nul) \
    X(cuts_long) X(crashes_on_long) X(hangs_on_nul) X(never_backs_up) X(matches_from_right) \
    X(forgets_cr_at_64k) X(counts_characters) X(sums_in_32_bits) X(owns_both_ends) X(owns_by_cr) \
    X(needs_whole_delimiter) X(never_looks_back) X(owns_by_first_byte) X(only_sums)
// clang-format on
#define AS_CONSTANT(name) FAULT_##name,
#define AS_TEXT(name) #name,

static enum { FAULTS(AS_CONSTANT) FAULT_COUNT } fault;

static struct {
    bool list;
    size_t start, end;
    char delimiter[64];
    size_t width; /* of the delimiter */
    size_t size;
    uint64_t records, key_sum, length_sum;
} job;
static char text[16 << 20];

static bool has_at(size_t at, const char *bytes, size_t length) {
    return text[at] == *bytes && job.size - at >= length && memcmp(text + at, bytes, length) == 0;
}

static size_t delimiter_at(size_t at) {
    if (!has_at(at, job.delimiter, job.width))
        return 0;
    if (fault == FAULT_never_backs_up && at > 0 && job.width > 2 && text[at - 1] == *job.delimiter)
        return 0;
    if (fault == FAULT_matches_from_right && job.width > 1 && has_at(at + 1, job.delimiter, job.width))
        return 0;
    return job.width;
}

static size_t terminator_at(size_t at) {
    if (job.width)
        return delimiter_at(at);
    if (has_at(at, "\r\n", 2)) {
        bool is_two = fault == FAULT_cr_lf_is_two || (fault == FAULT_forgets_cr_at_64k && at == 0xffff);
        return fault == FAULT_keeps_cr ? 0 : 2 - is_two;
    }
    if (fault == FAULT_ends_at_u2028 && has_at(at, "\xe2\x80\xa8", 3))
        return 3;
    return text[at] == '\n' || (text[at] == '\r' && fault != FAULT_ignores_lone_cr);
}

/* Of the record at `key`, after a terminator of this length. */
static bool is_owned(size_t key, size_t before) {
    if (fault == FAULT_owns_by_first_byte)
        return key >= job.start && key < job.end;
    if (key == 0)
        return job.start == 0;
    size_t deciding = key - (job.width ? job.width : 1);
    if (fault == FAULT_owns_by_cr && !job.width)
        return deciding >= job.start && key - before < job.end;
    if (fault == FAULT_needs_whole_delimiter && job.width && key > job.end)
        return false;
    return deciding >= job.start && deciding < job.end + (fault == FAULT_owns_both_ends && !job.width);
}

static size_t faulty_length(const char *value, size_t length) {
    if (fault == FAULT_crashes_on_long && length > 1000)
        raise(SIGKILL);
    if (fault == FAULT_hangs_on_nul && memchr(value, '\0', length))
        pause();
    while (fault == FAULT_trims && length && value[length - 1] == ' ')
        length--;
    if (fault == FAULT_stops_at_nul)
        return strnlen(value, length);
    return fault == FAULT_cuts_long && length > 4095 ? 4095 : length;
}

static void give(size_t key, const char *value, size_t length) {
    length = faulty_length(value, length);
    if (fault == FAULT_drops_empty && length == 0)
        return;
    job.records++;
    job.key_sum += key;
    job.length_sum += length;
    if (!job.list)
        return;
    printf("%zu\t", key);
    for (size_t i = 0; i < length; i++) {
        putchar_unlocked("0123456789ABCDEF"[(unsigned char)value[i] >> 4]);
        putchar_unlocked("0123456789ABCDEF"[value[i] & 15]);
    }
    putchar('\n');
}

static void read_records(void) {
    size_t first = fault == FAULT_never_looks_back && job.width ? job.start : 0;
    for (size_t key = first, before = 0, uncounted = 0; key < job.size;) {
        size_t end = key;
        while (end < job.size && !terminator_at(end))
            end++;
        size_t terminator = end < job.size ? terminator_at(end) : 0;
        bool drops_bom = fault == FAULT_drops_every_bom || (key == 0 && fault != FAULT_keeps_bom);
        size_t from = key + (drops_bom && has_at(key, "\xef\xbb\xbf", 3) ? 3 : 0);
        bool is_record = terminator || (end > from && fault != FAULT_drops_last);
        bool keeps_lf = fault == FAULT_keeps_lf && !job.width && terminator && text[end] == '\n';
        if (is_record && (key > first || first == 0) && is_owned(key, before))
            give(key - uncounted, text + from, end - from + keeps_lf);
        for (size_t at = key; fault == FAULT_counts_characters && at < end; at++)
            uncounted += (text[at] & 0xc0) == 0x80;
        key = end + terminator;
        before = terminator;
    }
}

static void answer(char *request) {
    memset(&job, 0, sizeof job);
    job.list = strcmp(strsep(&request, "\t"), "list") == 0;
    job.start = strtoull(strsep(&request, "\t"), NULL, 10);
    job.end = job.start + strtoull(strsep(&request, "\t"), NULL, 10);
    for (const char *hex = strsep(&request, "\t"); *hex; hex += 2)
        job.delimiter[job.width++] = (char)strtol((char[]){hex[0], hex[1], '\0'}, NULL, 16);
    int file = open(strsep(&request, "\n"), O_RDONLY);
    ssize_t size = read(file, text, sizeof text - 1);
    close(file);
    if (size < 0 || (size == 0 && fault == FAULT_refuses_empty_file)) {
        puts("error cannot map the file");
        return;
    }
    if (job.list && fault == FAULT_only_sums) {
        puts("unsupported");
        return;
    }
    job.size = (size_t)size;
    read_records();
    if (job.list)
        puts("end");
    else
        printf("%" PRIu64 " %" PRIu64 " %" PRIu64 "\n", job.records,
               fault == FAULT_sums_in_32_bits ? (uint32_t)job.key_sum : job.key_sum, job.length_sum);
}

int main(int argc, char **argv) {
    static const char *const names[] = {FAULTS(AS_TEXT)};
    while (argc == 2 && fault < FAULT_COUNT && strcmp(names[fault], argv[1]) != 0)
        fault++;
    if (argc != 2 || fault == FAULT_COUNT)
        return 2;
    static char request[16 << 10];
    while (fgets(request, sizeof request, stdin)) {
        answer(request);
        fflush(stdout);
    }
    return 0;
}
