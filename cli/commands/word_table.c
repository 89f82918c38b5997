/* Finding words 64 bytes at a time, and counting them. */
#include "word_table.h"

#include "common/messages.h"

#include <endian.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#define BLOCK 64
/* Words wait in groups of at least this many while their entries are fetched from memory. Tuned on a Zen 3.
 */
#define GROUP 64

/* Random, so that no text can be made whose words collide. */
static uint8_t secret[XXH3_SECRET_DEFAULT_SIZE];

void word_table_choose_secret(void) {
    if (getentropy(secret, sizeof secret) != 0)
        die(STATUS_FAILURE, "cannot get random bytes: %m");
}

static inline uint64_t hash_bytes(const char *bytes, size_t length) {
    return XXH3_64bits_withSecret(bytes, length, secret, sizeof secret);
}

static inline uint64_t hash_word(const word_entry *word) {
    return word->length <= SHORT_WORD ? hash_bytes(word->bytes, SHORT_WORD) : word->hash;
}

static inline bool same_word(const word_entry *a, const word_entry *b) {
    if (b->length <= SHORT_WORD)
        return ((a->length ^ b->length) | (a->halves[0] ^ b->halves[0]) | (a->halves[1] ^ b->halves[1])) == 0;
    return a->length == b->length && a->hash == b->hash && memcmp(a->copy, b->copy, b->length) == 0;
}

/* The word's entry, or the free one where it belongs. */
static inline word_entry *find(const word_table *table, const word_entry *word, uint64_t hash) {
    size_t slot = hash & (table->capacity - 1);
    while (!same_word(&table->entries[slot], word) && table->entries[slot].length)
        slot = (slot + 1) & (table->capacity - 1);
    return &table->entries[slot];
}

/* With small pages, most lookups in a large table would miss the TLB. */
static word_entry *allocate_entries(size_t count) {
    size_t size = count * sizeof(word_entry);
    void *entries = checked(aligned_alloc(size < HUGE_PAGE ? sizeof(word_entry) : HUGE_PAGE, size));
    if (size >= HUGE_PAGE)
        madvise(entries, size, MADV_HUGEPAGE);
    return memset(entries, 0, size);
}

/* Keeps the table at most half full, even with `more` new words. */
static void make_room(word_table *table, size_t more) {
    if (2 * (table->count + more) <= table->capacity)
        return;
    word_table larger = {.capacity = MAX(table->capacity, 1024), .count = table->count};
    while (2 * (table->count + more) > larger.capacity)
        larger.capacity *= 2;
    larger.entries = allocate_entries(larger.capacity);
    for (size_t i = 0; i < table->capacity; i++)
        if (table->entries[i].length)
            *find(&larger, &table->entries[i], hash_word(&table->entries[i])) = table->entries[i];
    free(table->entries);
    *table = larger;
}

/* A long word's bytes are copied if it is new. */
static inline void add(word_table *table, const word_entry *word, uint64_t hash) {
    word_entry *entry = find(table, word, hash);
    if (__builtin_expect(entry->length != 0, 1)) {
        entry->count++;
        return;
    }
    *entry = *word;
    entry->count = 1;
    if (word->length > SHORT_WORD)
        entry->copy = memcpy(checked(malloc(word->length)), word->copy, word->length);
    table->count++;
}

static inline void set_word(word_entry *word, const char *bytes, size_t length, const char *text_end) {
    static const uint8_t ones_then_zeros[2 * SHORT_WORD] = {255, 255, 255, 255, 255, 255, 255, 255,
                                                            255, 255, 255, 255, 255, 255, 255, 255};
    word->length = length;
    if (length > SHORT_WORD) {
        word->copy = (char *)bytes;
        word->hash = hash_bytes(bytes, length);
    } else if (text_end - bytes >= SHORT_WORD) {
        /* Loading too much and masking spares a branch on the length, which no predictor could guess. */
        uint64_t mask[2];
        uint64_t halves[2];
        memcpy(mask, ones_then_zeros + SHORT_WORD - length, SHORT_WORD);
        memcpy(halves, bytes, SHORT_WORD);
        word->halves[0] = halves[0] & mask[0];
        word->halves[1] = halves[1] & mask[1];
    } else {
        memcpy(memset(word->bytes, 0, SHORT_WORD), bytes, length);
    }
}

typedef struct {
    word_entry words[GROUP + BLOCK];
    uint64_t hashes[GROUP + BLOCK];
} word_group;

static inline void add_group(word_table *table, word_group *group, size_t count) {
    make_room(table, count);
    for (size_t i = 0; i < count; i++) {
        group->hashes[i] = hash_word(&group->words[i]);
        __builtin_prefetch(&table->entries[group->hashes[i] & (table->capacity - 1)]);
    }
    for (size_t i = 0; i < count; i++)
        add(table, &group->words[i], group->hashes[i]);
}

/* A bit for each of up to 64 bytes that is part of a word. */
static inline uint64_t letter_mask(const char *text, size_t length) {
    char padded[BLOCK];
    if (length < BLOCK)
        text = memcpy(memset(padded, ' ', BLOCK), text, length);
    uint8_t is_letter[BLOCK];
    /* As vectors, since GCC turns a loop over single bytes into branches. */
    uint8_t bytes __attribute__((vector_size(16)));
    for (size_t i = 0; i < BLOCK; i += sizeof bytes) {
        memcpy(&bytes, text + i, sizeof bytes);
        bytes = (__typeof__(bytes))((bytes != ' ') & (bytes != '\t') & (bytes != '\n') & (bytes != '\r') &
                                    (bytes != '\f') & 1);
        memcpy(is_letter + i, &bytes, sizeof bytes);
    }
    uint64_t mask = 0;
    for (size_t i = 0; i < BLOCK; i += 8) {
        uint64_t flags;
        memcpy(&flags, is_letter + i, sizeof flags);
        mask |= (le64toh(flags) * 0x0102040810204080) >> 56 << i; /* gathers each byte's lowest bit */
    }
    return mask;
}

void word_table_add_text(word_table *table, const char *text, size_t length) {
    bool in_word = false; /* that began in an earlier block */
    size_t word = 0;
    word_group group;
    size_t waiting = 0;
    for (size_t at = 0; at <= length; at += BLOCK) {
        uint64_t letters = letter_mask(text + at, length - at);
        uint64_t after_letters = letters << 1 | in_word;
        uint64_t starts = letters & ~after_letters;
        for (uint64_t ends = ~letters & after_letters; ends; ends &= ends - 1, in_word = false) {
            word = in_word ? word : at + (size_t)__builtin_ctzll(starts);
            starts &= starts - !in_word;
            set_word(&group.words[waiting++], text + word, at + (size_t)__builtin_ctzll(ends) - word,
                     text + length);
        }
        if (starts) {
            word = at + (size_t)__builtin_ctzll(starts);
            in_word = true;
        }
        if (waiting >= GROUP) {
            add_group(table, &group, waiting);
            waiting = 0;
        }
    }
    add_group(table, &group, waiting);
}
