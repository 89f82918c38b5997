/* Finding words 64 bytes at a time, and counting them. */
#include "word_table.h"

#include "common/messages.h"

#include <endian.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#define BLOCK 64

/* Random, so that no text can be made whose words collide. */
static uint8_t secret[XXH3_SECRET_DEFAULT_SIZE];

void word_table_choose_secret(void) {
    if (getentropy(secret, sizeof secret) != 0)
        die(STATUS_FAILURE, "cannot get random bytes: %m");
}

static inline uint64_t hash_bytes(const char *bytes, size_t length) {
    return XXH3_64bits_withSecret(bytes, length, secret, sizeof secret);
}

static inline size_t first_slot(const word_table *table, const word_entry *word) {
    uint64_t hash = word->length <= SHORT_WORD ? hash_bytes(word->bytes, SHORT_WORD) : word->hash;
    return hash & (table->capacity - 1);
}

static inline bool same_word(const word_entry *a, const word_entry *b) {
    if (b->length <= SHORT_WORD)
        return ((a->length ^ b->length) | (a->halves[0] ^ b->halves[0]) | (a->halves[1] ^ b->halves[1])) == 0;
    return a->length == b->length && a->hash == b->hash && memcmp(a->copy, b->copy, b->length) == 0;
}

/* The word's entry, or the free one where it belongs. */
static inline word_entry *find(const word_table *table, const word_entry *word) {
    size_t slot = first_slot(table, word);
    while (!same_word(&table->entries[slot], word) && table->entries[slot].length)
        slot = (slot + 1) & (table->capacity - 1);
    return &table->entries[slot];
}

/* Keeps the table at most half full, even with `more` new words. */
static void make_room(word_table *table, size_t more) {
    if (2 * (table->count + more) <= table->capacity)
        return;
    word_table larger = {.capacity = MAX(table->capacity, 1024), .count = table->count};
    while (2 * (table->count + more) > larger.capacity)
        larger.capacity *= 2;
    larger.entries = checked(calloc(larger.capacity, sizeof *larger.entries));
    for (size_t i = 0; i < table->capacity; i++)
        if (table->entries[i].length)
            *find(&larger, &table->entries[i]) = table->entries[i];
    free(table->entries);
    *table = larger;
}

/* Adds the word's count. A long word's bytes are copied if it is new. */
static inline void add(word_table *table, const word_entry *word) {
    word_entry *entry = find(table, word);
    if (__builtin_expect(entry->length != 0, 1)) {
        entry->count += word->count;
        return;
    }
    *entry = *word;
    if (word->length > SHORT_WORD)
        entry->copy = memcpy(checked(malloc(word->length)), word->copy, word->length);
    table->count++;
}

static inline void add_word(word_table *table, const char *bytes, size_t length, const char *text_end) {
    static const uint8_t ones_then_zeros[2 * SHORT_WORD] = {255, 255, 255, 255, 255, 255, 255, 255,
                                                            255, 255, 255, 255, 255, 255, 255, 255};
    word_entry word = {.length = length, .count = 1};
    if (length > SHORT_WORD) {
        word.copy = (char *)bytes;
        word.hash = hash_bytes(bytes, length);
    } else if (text_end - bytes >= SHORT_WORD) {
        /* Loading too much and masking spares a branch on the length, which no predictor could guess. */
        uint64_t mask[2];
        memcpy(mask, ones_then_zeros + SHORT_WORD - length, SHORT_WORD);
        memcpy(word.halves, bytes, SHORT_WORD);
        word.halves[0] &= mask[0];
        word.halves[1] &= mask[1];
    } else {
        memcpy(word.bytes, bytes, length);
    }
    add(table, &word);
}

/* A bit for each of up to 64 bytes that is part of a word. */
static inline uint64_t letter_mask(const char *text, size_t length) {
    char padded[BLOCK];
    if (length < BLOCK)
        text = memcpy(memset(padded, ' ', BLOCK), text, length);
    uint8_t is_letter[BLOCK];
    for (size_t i = 0; i < BLOCK; i++)
        is_letter[i] =
            (text[i] != ' ') & (text[i] != '\t') & (text[i] != '\n') & (text[i] != '\r') & (text[i] != '\f');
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
    for (size_t at = 0; at <= length; at += BLOCK) {
        make_room(table, BLOCK);
        uint64_t letters = letter_mask(text + at, length - at);
        uint64_t after_letters = letters << 1 | in_word;
        uint64_t starts = letters & ~after_letters;
        for (uint64_t ends = ~letters & after_letters; ends; ends &= ends - 1, in_word = false) {
            word = in_word ? word : at + (size_t)__builtin_ctzll(starts);
            starts &= starts - !in_word;
            add_word(table, text + word, at + (size_t)__builtin_ctzll(ends) - word, text + length);
        }
        if (starts) {
            word = at + (size_t)__builtin_ctzll(starts);
            in_word = true;
        }
    }
}

void word_table_merge(word_table *table, word_table *from) {
    if (table->count < from->count) {
        word_table smaller = *table;
        *table = *from;
        *from = smaller;
    }
    make_room(table, from->count);
    for (size_t i = 0; i < from->capacity; i++)
        if (from->entries[i].length)
            add(table, &from->entries[i]);
    word_table_free(from);
}

static int compare_words(const void *left, const void *right) {
    const word_entry *a = left;
    const word_entry *b = right;
    int order = memcmp(word_bytes(a), word_bytes(b), MIN(a->length, b->length));
    return order ? order : (a->length > b->length) - (a->length < b->length);
}

void word_table_sort(word_table *table) {
    size_t count = 0;
    for (size_t i = 0; i < table->capacity; i++)
        if (table->entries[i].length)
            table->entries[count++] = table->entries[i];
    table->capacity = count;
    if (count)
        qsort(table->entries, count, sizeof *table->entries, compare_words);
}

void word_table_free(word_table *table) {
    for (size_t i = 0; i < table->capacity; i++)
        if (table->entries[i].length > SHORT_WORD)
            free(table->entries[i].copy);
    free(table->entries);
    *table = (word_table){0};
}
