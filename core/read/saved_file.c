/* A small file is hashed whole. Of a large one, only samples are: saving a plan must not read all its input.
 * They miss an edit in between that keeps the length. The modification time shows that, but a copy changes it
 * too. So it counts only in the directory where the file was planned, which is known by its inode. */
#include "saved_file.h"

#include <libgen.h>
#include <stdio.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* These two are part of the stored format. */
#define SAMPLE_COUNT 16
#define SAMPLE_SIZE ((int64_t)(4 * KIB))

#define LARGEST_WHOLE_FILE (8 * MIB)
#define WHOLE_BYTES_IN_PLAN (128 * MIB)

static bool hash_bytes(const byte_input *input, int64_t start, int64_t end, XXH64_state_t *state,
                       splitscan_error *error) {
    uint8_t bytes[32 * KIB];
    for (int64_t at = start; at < end; at += (int64_t)sizeof bytes) {
        size_t size = MIN(sizeof bytes, (size_t)(end - at));
        if (!input_peek(input, at, bytes, size, error))
            return false;
        XXH64_update(state, bytes, size);
    }
    return true;
}

static bool hash_content(const byte_input *input, hash_extent extent, uint64_t *hash,
                         splitscan_error *error) {
    XXH64_state_t state;
    XXH64_reset(&state, 0);
    int64_t size = extent == HASH_OF_ALL ? input->length : MIN(SAMPLE_SIZE, input->length);
    int64_t last = input->length - size;
    for (int i = 1; extent == HASH_OF_SAMPLES && i < SAMPLE_COUNT; i++) {
        int64_t start = last / (SAMPLE_COUNT - 1) * (i - 1);
        if (!hash_bytes(input, start, start + size, &state, error))
            return false;
    }
    if (!hash_bytes(input, last, input->length, &state, error))
        return false;
    *hash = XXH64_digest(&state);
    return true;
}

/* Zeros if it cannot be examined. */
static file_identity parent_of(const char *path) {
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    file_facts parent = {0};
    file_examine(dirname(copy), &parent);
    return parent.identity;
}

bool saved_file_describe(const byte_input *input, const char *path, size_t files, saved_facts *facts,
                         splitscan_error *error) {
    int64_t whole_limit = (int64_t)MIN(LARGEST_WHOLE_FILE, WHOLE_BYTES_IN_PLAN / files);
    facts->extent =
        input->length <= MAX(whole_limit, SAMPLE_COUNT * SAMPLE_SIZE) ? HASH_OF_ALL : HASH_OF_SAMPLES;
    if (facts->extent == HASH_OF_SAMPLES)
        facts->parent = parent_of(path);
    return hash_content(input, facts->extent, &facts->hash, error);
}

/* Not by the device, whose number differs between the clients of a network file system. They may not know
 * the birth time either. */
static bool is_in_planned_directory(const char *path, const file_identity *planned) {
    file_identity parent = parent_of(path);
    return parent.inode == planned->inode &&
           (!parent.birth || !planned->birth || parent.birth == planned->birth);
}

static bool time_shows_change(const byte_input *input, const char *path, const planned_file *planned) {
    const saved_facts *saved = &planned->saved;
    if (saved->extent == HASH_OF_ALL || !saved->modified || input->at_open.modified == saved->modified)
        return false;
    return saved->extent == HASH_OF_NOTHING ||
           (input->at_open.length == input->length && is_in_planned_directory(path, &saved->parent));
}

bool saved_file_check(const byte_input *input, const char *path, planned_file *planned,
                      splitscan_error *error) {
    const saved_facts *saved = &planned->saved;
    if (planned->checked_at && planned->checked_at == input->at_open.changed)
        return true;
    uint64_t hash = saved->hash;
    if (saved->extent != HASH_OF_NOTHING && !hash_content(input, saved->extent, &hash, error))
        return false;
    if (hash != saved->hash)
        return FAIL(error, CHANGED,
                    "the file was replaced or written over after the plan was saved: plan again");
    if (time_shows_change(input, path, planned))
        return FAIL(
            error, CHANGED,
            "the file has a new modification time, so it may have been replaced or written over after "
            "the plan was saved: plan again");
    planned->checked_at = input->at_open.changed;
    return true;
}
