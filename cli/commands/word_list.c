/* Sorting each table on a thread of its own, and merging the results in pairs. */
#include "word_list.h"

#include <endian.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Up to this many words, insertion is faster than another pass by byte. Tuned on a Zen 3. */
#define FEW_WORDS 24
#define RANKS 257

static inline int compare_numbers(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static inline int compare_words(const void *left, const void *right) {
    const word_entry *a = left;
    const word_entry *b = right;
    int order;
    if (a->length <= SHORT_WORD && b->length <= SHORT_WORD) {
        size_t half = a->halves[0] == b->halves[0];
        order = compare_numbers(be64toh(a->halves[half]), be64toh(b->halves[half]));
    } else {
        order = memcmp(word_bytes(a), word_bytes(b), MIN(a->length, b->length));
    }
    return order ? order : compare_numbers(a->length, b->length);
}

static void sort_by_insertion(word_entry *words, size_t count) {
    for (size_t i = 1; i < count; i++) {
        word_entry word = words[i];
        size_t at = i;
        for (; at > 0 && compare_words(&word, &words[at - 1]) < 0; at--)
            words[at] = words[at - 1];
        words[at] = word;
    }
}

/* A word that has ended comes before any byte. */
static inline size_t rank_at(const word_entry *word, size_t depth) {
    return depth < word->length ? 1 + (size_t)(uint8_t)word_bytes(word)[depth] : 0;
}

/* A radix sort of words that share their first `depth` bytes. `spare` has room for as many. */
static void sort_words(word_entry *words, word_entry *spare, size_t count, size_t depth) {
    if (count <= FEW_WORDS) {
        sort_by_insertion(words, count);
        return;
    }
    if (depth == SHORT_WORD) { /* which bounds the stack */
        qsort(words, count, sizeof *words, compare_words);
        return;
    }
    size_t places[RANKS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        places[rank_at(&words[i], depth) + 1]++;
    for (size_t rank = 1; rank < RANKS; rank++)
        places[rank] += places[rank - 1];
    for (size_t i = 0; i < count; i++)
        spare[places[rank_at(&words[i], depth)]++] = words[i];
    memcpy(words, spare, count * sizeof *words);
    for (size_t rank = 1; rank < RANKS; rank++)
        if (places[rank] - places[rank - 1] > 1)
            sort_words(words + places[rank - 1], spare, places[rank] - places[rank - 1], depth + 1);
}

static word_list sort_table(const word_table *table) {
    word_list list = {table->entries, 0};
    for (size_t i = 0; i < table->capacity; i++) {
        list.entries[list.count] = table->entries[i];
        list.count += table->entries[i].length != 0;
    }
    if (list.count)
        sort_words(list.entries, list.entries + list.count, list.count, 0);
    return list;
}

static void free_word(const word_entry *word) {
    if (word->length > SHORT_WORD)
        free(word->copy);
}

/* Fills the longer list from its end, so that no third one is needed. Then closes the gap that words in both
 * have left. */
static word_list merge_lists(word_list list, word_list other) {
    if (list.count < other.count)
        return merge_lists(other, list);
    size_t end = list.count + other.count;
    size_t filled = end;
    if (other.count)
        list.entries = checked(reallocarray(list.entries, end, sizeof *list.entries));
    while (other.count) {
        word_entry *word = &other.entries[other.count - 1];
        int order = list.count ? compare_words(&list.entries[list.count - 1], word) : -1;
        if (order == 0) {
            list.entries[list.count - 1].count += word->count;
            free_word(word);
        }
        list.entries[--filled] = order >= 0 ? list.entries[list.count - 1] : *word;
        list.count -= order >= 0;
        other.count -= order <= 0;
    }
    if (filled > list.count)
        memmove(list.entries + list.count, list.entries + filled, (end - filled) * sizeof *list.entries);
    list.count += end - filled;
    free(other.entries);
    return list;
}

typedef struct {
    word_table *tables;
    size_t count;
    word_list sum;
} table_share;

static void *sum_share(void *argument) {
    table_share *share = argument;
    share->sum = word_list_from_tables(share->tables, share->count);
    return NULL;
}

word_list word_list_from_tables(word_table *tables, size_t count) {
    if (count <= 1)
        return count ? sort_table(tables) : (word_list){0};
    table_share share = {.tables = tables, .count = count / 2};
    pthread_t thread;
    bool has_thread = pthread_create(&thread, NULL, sum_share, &share) == 0;
    word_list rest = word_list_from_tables(tables + share.count, count - share.count);
    if (has_thread)
        pthread_join(thread, NULL);
    else
        sum_share(&share);
    return merge_lists(share.sum, rest);
}

void word_list_free(word_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free_word(&list->entries[i]);
    free(list->entries);
}
