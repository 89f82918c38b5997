/* The pieces that records are made of. */
#pragma once

#include "datasets.h"
#include "prng.h"

#include <string.h>

/* No record is longer than this. */
#define LONGEST_RECORD ((size_t)1 << 20)
/* The least room that add_last_record() gets, unless the whole dataset is shorter. */
#define SHORTEST_LAST_RECORD 32
#define VOCABULARY_BITS 16

typedef struct {
    char letters[15];
    uint8_t length;
} made_up_word;

struct text_maker {
    char *out;
    prng random;
    uint64_t records; /* made so far */
    uint32_t phase;   /* for a generator's own use */
    uint32_t phase_left;
    made_up_word vocabulary[1 << VOCABULARY_BITS]; /* the common words come first, and are shorter */
};

static inline uint32_t below(text_maker *maker, uint32_t bound) {
    return prng_below(&maker->random, bound);
}

static inline void put(text_maker *maker, const char *text) {
    maker->out = mempcpy(maker->out, text, strlen(text));
}

static inline void put_word_number(text_maker *maker, uint32_t index) {
    memcpy(maker->out, &maker->vocabulary[index], sizeof(made_up_word));
    maker->out += maker->vocabulary[index].length;
}

static inline void put_word(text_maker *maker) {
    put_word_number(maker, prng_skewed(&maker->random, VOCABULARY_BITS));
}

/* A capitalised word of ordinary length. */
void put_name(text_maker *maker);
/* Words with spaces between them, until they take at least `length` bytes. */
void put_words(text_maker *maker, size_t length);
/* With leading zeros up to `width` digits. */
void put_number(text_maker *maker, uint64_t number, int width);
void put_date_and_time(text_maker *maker, const char *between);
void put_timestamp(text_maker *maker);
/* One of the choices, the earlier ones more often. */
#define PUT_ONE_OF(maker, ...)                                                                               \
    put_one_of(maker, (const char *const[]){__VA_ARGS__},                                                    \
               sizeof((const char *const[]){__VA_ARGS__}) / sizeof(char *))
void put_one_of(text_maker *maker, const char *const *choices, size_t count);
/* A length with about this mean and a long tail to the right. */
size_t skewed_length(text_maker *maker, size_t mean);
