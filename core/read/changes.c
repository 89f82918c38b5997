/* logrotate's copytruncate cuts a log under its writer, which goes on. The file then grows back: with new
 * lines, or with a hole where the old ones were. Its length no longer shows that, but its first and last
 * bytes do. */
#include "changes.h"

#include <errno.h>
#include <inttypes.h>
#include <linux/magic.h>
#include <unistd.h>

#define FUSE_MAGIC 0x65735546 /* not in the headers before Linux 5.17 */

/* At each end. Enough to hold a time stamp of most logs. */
#define SAMPLE_SIZE ((int64_t)256)

typedef struct {
    uint64_t fingerprint; /* never 0 */
    bool ends_with_zeros;
} content_sample;

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash + word) * 0x9e3779b97f4a7c15;
    return hash ^ (hash >> 32);
}

static bool take_sample(const byte_input *input, content_sample *sample, splitscan_error *error) {
    uint64_t first[SAMPLE_SIZE / 8] = {0};
    uint64_t last[SAMPLE_SIZE / 8] = {0};
    size_t size = (size_t)MIN(SAMPLE_SIZE, input->length);
    if (!input_peek(input, 0, (uint8_t *)first, size, error) ||
        !input_peek(input, input->length - (int64_t)size, (uint8_t *)last, size, error))
        return false;
    uint64_t hash = 0;
    uint64_t last_bits = 0;
    for (size_t i = 0; i < COUNT_OF(first); i++) {
        hash = mix(mix(hash, first[i]), last[i]);
        last_bits |= last[i];
    }
    *sample = (content_sample){hash | 1, last_bits == 0};
    return true;
}

static bool fail_truncated(int64_t now, int64_t expected, splitscan_error *error) {
    return FAIL(error, CHANGED, "the file was truncated: it has %" PRId64 " bytes, not %" PRId64, now,
                expected);
}

static bool fail_rewritten(splitscan_error *error) {
    return FAIL(error, CHANGED, "the file was truncated and has grown back, or was written over");
}

static bool is_untouched(const file_facts *now, const file_facts *before) {
    return now->length == before->length && now->modified == before->modified &&
           now->changed == before->changed;
}

/* Whether data that the plan saw has given way to a hole, as far as whole blocks can show. */
static bool has_become_hole(const byte_input *input, const content_sample *sample) {
    const file_facts *planned = &input->planned->facts;
    if (!sample->ends_with_zeros || planned->stored_size == 0 || input->at_open.modified == planned->modified)
        return false;
    int64_t first_data = lseek(input->descriptor, 0, SEEK_DATA);
    return first_data < 0 ? errno == ENXIO : first_data + (int64_t)PAGE_ALIGNMENT >= input->length;
}

bool watch_for_changes(byte_input *input, splitscan_error *error) {
    if (input->kind != INPUT_FILE || input->fingerprint || input->length == 0)
        return true;
    content_sample sample;
    if (!take_sample(input, &sample, error))
        return false;
    input->fingerprint = sample.fingerprint;
    if (!input->planned)
        return true;
    if (!input->planned->fingerprint && has_become_hole(input, &sample))
        return fail_rewritten(error);
    uint64_t earlier = 0;
    atomic_compare_exchange_strong(&input->planned->fingerprint, &earlier, sample.fingerprint);
    return !earlier || earlier == sample.fingerprint || fail_rewritten(error);
}

/* On overlayfs the first write changes a file's birth time. On FUSE its inode number may change at any time.
 * There the fingerprint decides, if the plan has one. */
static bool is_planned_file(const byte_input *input, const planned_file *planned) {
    const file_facts *now = &input->at_open;
    const file_facts *before = &planned->facts;
    if (same_file(&now->identity, &before->identity) || is_untouched(now, before))
        return true;
    long system = input_file_system(input);
    if (system != OVERLAYFS_SUPER_MAGIC && system != FUSE_MAGIC)
        return false;
    return planned->fingerprint || now->identity.inode == before->identity.inode ||
           (now->length == before->length && now->modified == before->modified);
}

bool hold_to_plan(byte_input *input, planned_file *planned, splitscan_error *error) {
    if (is_read_to_end(&planned->facts)) {
        input->kind = INPUT_STREAM;
        input->length = UNBOUNDED;
        return true;
    }
    if (planned->facts.kind == FILE_REGULAR && !is_planned_file(input, planned))
        return FAIL(error, CHANGED, "the file was replaced after its splits were planned");
    if (input->at_open.length < planned->facts.length)
        return fail_truncated(input->at_open.length, planned->facts.length, error);
    input->kind = INPUT_FILE;
    input->length = planned->facts.length;
    input->planned = planned;
    bool has_nothing_to_compare = planned->facts.kind == FILE_DESCRIBED && !planned->fingerprint;
    return has_nothing_to_compare || is_untouched(&input->at_open, &planned->facts) ||
           watch_for_changes(input, error);
}

bool check_unchanged(const byte_input *input, splitscan_error *error) {
    if (input->kind != INPUT_FILE || !input->fingerprint)
        return true;
    file_facts now;
    int failure = descriptor_examine(input->descriptor, &now);
    if (failure)
        return FAIL_ERRNO(error, failure, "cannot check the length");
    if (now.length < input->length)
        return fail_truncated(now.length, input->length, error);
    if (is_untouched(&now, &input->at_open))
        return true;
    content_sample sample;
    return take_sample(input, &sample, error) &&
           (sample.fingerprint == input->fingerprint || fail_rewritten(error));
}
