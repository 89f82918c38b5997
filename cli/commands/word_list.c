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
#define PREFETCH_DISTANCE 16

typedef struct {
    word_entry *entries;
    size_t count;
} word_list;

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
    list.entries = checked(reallocarray(list.entries, list.count + 1, sizeof(word_entry)));
    return list;
}

static void free_word(const word_entry *word) {
    if (word->length > SHORT_WORD)
        free(word->copy);
}

/* Two lists, and how many words of each have been taken. */
typedef struct {
    word_list lists[2];
    size_t taken[2];
} list_merge;

static inline word_entry take_from(list_merge *merge, size_t side) {
    const word_list *list = &merge->lists[side];
    size_t ahead = merge->taken[side] + PREFETCH_DISTANCE;
    if (ahead < list->count)
        __builtin_prefetch(word_bytes(&list->entries[ahead]));
    return list->entries[merge->taken[side]++];
}

/* False after the last word, when it frees the lists. */
static inline bool merge_next(list_merge *merge, word_entry *word) {
    const word_list *lists = merge->lists;
    const size_t *taken = merge->taken;
    int order = (taken[0] == lists[0].count) - (taken[1] == lists[1].count);
    if (order == 0 && taken[0] == lists[0].count) {
        free(lists[0].entries);
        free(lists[1].entries);
        return false;
    }
    if (order == 0)
        order = compare_words(&lists[0].entries[taken[0]], &lists[1].entries[taken[1]]);
    *word = take_from(merge, order > 0);
    if (order == 0) {
        word_entry same = take_from(merge, 1);
        word->count += same.count;
        free_word(&same);
    }
    return true;
}

typedef struct {
    word_table *tables;
    size_t count;
    word_list sum;
} table_share;

static list_merge sum_halves(word_table *tables, size_t count);

static void *sum_share(void *argument) {
    table_share *share = argument;
    if (share->count <= 1) {
        share->sum = share->count ? sort_table(share->tables) : (word_list){0};
        return NULL;
    }
    list_merge merge = sum_halves(share->tables, share->count);
    size_t most = merge.lists[0].count + merge.lists[1].count;
    share->sum.entries = checked(reallocarray(NULL, most + 1, sizeof(word_entry)));
    while (merge_next(&merge, &share->sum.entries[share->sum.count]))
        share->sum.count++;
    return NULL;
}

static list_merge sum_halves(word_table *tables, size_t count) {
    table_share first = {.tables = tables, .count = count / 2};
    table_share second = {.tables = tables + first.count, .count = count - first.count};
    pthread_t thread;
    bool has_thread = first.count && pthread_create(&thread, NULL, sum_share, &first) == 0;
    sum_share(&second);
    if (has_thread)
        pthread_join(thread, NULL);
    else
        sum_share(&first);
    return (list_merge){.lists = {first.sum, second.sum}};
}

/* The last merge has only one thread, so it makes no list, and whoever reads the output works meanwhile. */
void word_tables_sum(word_table *tables, size_t count, void (*take)(const word_entry *word)) {
    list_merge merge = sum_halves(tables, count);
    for (word_entry word; merge_next(&merge, &word); free_word(&word))
        take(&word);
}
