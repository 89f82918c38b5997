/* Counts of words, in a hash table with linear probing. Zeroed, it is empty. */
#pragma once

#include "common/memory.h"

/* Words of up to this many bytes are held in their entry, and compared and hashed as two numbers. */
#define SHORT_WORD 16

typedef struct {
    union {
        char bytes[SHORT_WORD]; /* padded with zeros */
        uint64_t halves[2];
        struct {
            char *copy;
            uint64_t hash;
        };
    };
    uint64_t length; /* 0 in a free entry */
    uint64_t count;
} word_entry;

typedef struct {
    word_entry *entries;
    size_t capacity; /* a power of two */
    size_t count;    /* at most half of that */
} word_table;

/* Call it once, before any table is used. */
void word_table_choose_secret(void);

/* Counts the words of a text. They end at space, tab, LF, CR and form feed, and at the end. */
void word_table_add_text(word_table *table, const char *text, size_t length);

static inline const char *word_bytes(const word_entry *entry) {
    return entry->length <= SHORT_WORD ? entry->bytes : entry->copy;
}
